# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables
# The packages for `dotnet tool install`: one for each system, and an index that names them.
#
# The command is the native tool itself, which the .NET 10 SDK links to. A managed launcher would stand between the
# user's signals and the tool.

# NuGet ignores case, and ClrScope is the managed API.
readonly tool_id=ClrScope.Tool

# pack_nuget FOLDER ID TYPE
pack_nuget() {
    cp docs/install.md "$1/README.md"
    cat >"$1/$2.nuspec" <<END
<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd">
  <metadata>
    <id>$2</id>
    <version>$version</version>
    <authors>The clrscope authors</authors>
    <description>clrscope shows where a .NET program's time and memory go.</description>
    <license type="file">LICENSE.txt</license>
    <readme>README.md</readme>
    <tags>profiler sampling tracing flame-graph</tags>
    <packageTypes>
      <packageType name="$3" />
    </packageTypes>
  </metadata>
</package>
END
    pack_zip "$staging/$2.$version.nupkg" "$1"
    publish "$staging/$2.$version.nupkg"
}

make_dotnet_tool() {
    local root=$staging/nuget-$1 entry=bin/clrscope
    local prefix=$root/tools/any/$1
    if [[ $1 == win-* ]]; then entry+=.exe; fi
    lay_out "$prefix" "$1"
    cp "$prefix/share/doc/clrscope/NOTICES.txt" "$root/LICENSE.txt"
    cat >"$prefix/DotnetToolSettings.xml" <<END
<?xml version="1.0" encoding="utf-8"?>
<DotNetCliTool Version="2">
  <Commands>
    <Command Name="clrscope" EntryPoint="$entry" Runner="executable" />
  </Commands>
</DotNetCliTool>
END
    pack_nuget "$root" "$tool_id.$1" DotnetToolRidPackage
}

# make_dotnet_tool_index RID...
make_dotnet_tool_index() {
    local root=$staging/nuget rid
    mkdir -p "$root/tools/any/any"
    cp LICENSE "$root/LICENSE.txt"
    cat >"$root/tools/any/any/DotnetToolSettings.xml" <<END
<?xml version="1.0" encoding="utf-8"?>
<DotNetCliTool Version="2">
  <Commands>
    <Command Name="clrscope" />
  </Commands>
  <RuntimeIdentifierPackages>
$(for rid in "$@"; do echo "    <RuntimeIdentifierPackage RuntimeIdentifier=\"$rid\" Id=\"$tool_id.$rid\" />"; done)
  </RuntimeIdentifierPackages>
</DotNetCliTool>
END
    pack_nuget "$root" "$tool_id" DotnetTool
}
