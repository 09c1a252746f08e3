@echo off
rem Runs bloomcrawl from a distribution. Honours JAVA_HOME and JAVA_OPTS.
setlocal
set "ROOT=%~dp0.."
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java.exe"

rem Only Java 17 and later know this flag.
"%JAVA%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1
if errorlevel 1 (
  echo bloomcrawl: cannot find Java 17 or later; install it, or set JAVA_HOME to it 1>&2
  exit /b 1
)

"%JAVA%" --enable-native-access=ALL-UNNAMED "-Dbloomcrawl.home=%ROOT%" %JAVA_OPTS% -cp "%ROOT%\lib\*" dev.bloomcrawl.cli.Main %*
exit /b %ERRORLEVEL%
