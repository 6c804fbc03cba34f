@echo off
rem The command line of the desktop app. Add this folder to your PATH.
setlocal
set "SWITCHBOARD_APP=%~dp0..\..\Switchboard.exe"
"%~dp0..\app.asar.unpacked\node_modules\node\bin\node.exe" "%~dp0..\app.asar.unpacked\bin\switchboard.js" %*
