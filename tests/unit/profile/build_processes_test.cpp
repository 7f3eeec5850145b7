// Telling the SDK's processes from the user's.
#include "profile/build_processes.h"

#include "profile/recording_builder.h"

namespace clrscope::profile {
namespace {

TEST(BuildProcesses, TheSdksOwnAreKnownHoweverTheyWereStarted) {
    for (const char* command : {
             "dotnet run",
             "/usr/bin/dotnet run --project app -- input.dll",
             "dotnet test bin/Tests.dll",
             "dotnet --info",
             "dotnet /opt/dotnet/sdk/10.0.100/MSBuild.dll /nodemode:1 /nodeReuse:true",
             "dotnet exec /opt/dotnet/sdk/8.0.404/Roslyn/bincore/VBCSCompiler.dll -pipename:x",
             "dotnet exec --runtimeconfig a.json --depsfile b.json /opt/dotnet/sdk/9.0.100/vstest.console.dll T.dll",
             "dotnet --roll-forward Major /opt/dotnet/sdk/9.0.100/FSharp/fsc.dll",
             "/opt/dotnet/sdk/10.0.100/Roslyn/bincore/csc /noconfig",
             "/opt/dotnet/sdk/10.0.100/MSBuild /nodemode:1",
             R"(C:\dotnet\DOTNET.EXE exec C:\dotnet\sdk\10.0.100\datacollector.dll)",
         }) {
        EXPECT_TRUE(is_build_process(fixtures::split(command, ' '))) << command;
    }
}

TEST(BuildProcesses, TheUsersProgramsAndTheTestHostAreNot) {
    for (const char* command : {
             "",
             "dotnet app.dll build",
             "dotnet app.dll csc.dll",
             "dotnet exec --depsfile csc.deps.json app.dll",
             "dotnet exec --runtimeconfig T.runtimeconfig.json /src/bin/testhost.dll --port 1",
             "dotnet exec /opt/dotnet/sdk/10.0.100/testhost.dll",
             "/src/bin/Release/app run",
             "/src/bin/csc",
             "/src/sdk/samples/csc",
         }) {
        EXPECT_FALSE(is_build_process(fixtures::split(command, ' '))) << command;
    }
}

}  // namespace
}  // namespace clrscope::profile
