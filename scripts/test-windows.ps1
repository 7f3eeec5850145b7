# Runs the end-to-end tests of the Windows build on Windows itself. It needs Python 3.11 or later, and no administrator.
# Build first on Debian with `scripts/test win-x64`, and copy the checkout here with build\win-x64 and .deps\win-x64.
$ErrorActionPreference = 'Stop'
Set-Location (Split-Path $PSScriptRoot)

foreach ($needed in 'build\win-x64\tests\windows\dotnet.exe', '.deps\win-x64\dotnet-10\dotnet.exe') {
    if (-not (Test-Path $needed)) {
        throw "There is no $needed. Run scripts/test win-x64 on Debian, and copy that folder here."
    }
}

python -m venv .deps\python
if ($LASTEXITCODE -ne 0) { throw 'Python is missing. Install it with: winget install Python.Python.3.12' }
& .deps\python\Scripts\python.exe -m pip install --quiet pytest
$env:PYTHONPATH = 'tests\e2e;tests\e2e\tracing'
$env:PYTHONUTF8 = '1'
& .deps\python\Scripts\python.exe -m pytest tests\windows @args
exit $LASTEXITCODE
