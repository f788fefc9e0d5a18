<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>Menu</name>
    <message id="Open">
        <source>Open</source>
        <translation type="unfinished"></translation>
    </message>
    <message id="Hello">
        <source>Hello %1</source>
        <translation type="unfinished"></translation>
    </message>
    <message id="Close">
        <source>Close</source>
        <translation type="unfinished"></translation>
    </message>
</context>
</TS>
