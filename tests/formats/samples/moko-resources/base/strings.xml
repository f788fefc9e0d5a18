<?xml version="1.0" encoding="utf-8"?>
<resources>
    <!-- On the toolbar -->
    <string name="Open">Open</string>
    <string name="Hello">Hello {name}</string>

    <string name="Close">Close</string>
</resources>
