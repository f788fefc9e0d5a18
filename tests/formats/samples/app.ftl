### Menu

Open = Open
Hello = Hello { $name }
Close = Close
