package io.leasewatch.cli.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LintTest extends WithTheCommands {
    private static final String SIGNAL = "/APP/dockerLabels/leasewatch.secret.config.change-mode=\"signal\" & ";
    private static final String POST = "/APP/dockerLabels/leasewatch.secret.config.change-mode=\"http\" & "
            + "/APP/dockerLabels/leasewatch.change-url=\":8080/reload\" & ";

    /** Each row breaks one thing in a definition that lint passes. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /APP/dockerLabels/leasewatch.chnage-mode="signal" | error: .*did you mean "leasewatch.change-mode"
            /APP/dockerLabels/leasewatch.change-mode="signal" | error: secret db is held in the environment
            /APP/dockerLabels=null | warning: no container has a leasewatch label.* unless its service has a leasewatch tag
            /APP/entrypoints=[] | warning: .*did you mean entryPoint
            /APP/entryPoint="java" | error: containerDefinitions.0..entryPoint must be a list
            /APP/name="leasewatch" | error: .*its own name
            /taskRoleArn=null | error: the task has no role
            /runtimePlatform={"operatingSystemFamily":"WINDOWS_SERVER_2022_CORE"} | error: the hook runs on Linux only
            /REPORTER=null | error: a label names a file, but no container
            /REPORTER/name="other" | error: app depends on "leasewatch"
            /REPORTER/essential=null | error: the reporter leasewatch is essential
            /REPORTER/restartPolicy=null | warning: nothing restarts the reporter
            /REPORTER/startTimeout=null | warning: .*waits hours for leasewatch
            /containerDefinitions/1/image="hashicorp/vault:2.0.1" | error: .*without IPC_LOCK
            /REPORTER/healthCheck=null | error: .*no health check
            /REPORTER/environment/0/value="receipts" | error: LEASEWATCH_QUEUE_URL is not
            /REPORTER/environment/1/value="/secrets/db" | error: the reporter does not watch /secrets/db.env
            /REPORTER/mountPoints/0/readOnly=true | error: .*no writable volume
            /REPORTER/mountPoints/1=null | error: the reporter can't see /secrets/db.env
            /REPORTER/mountPoints/1/sourceVolume="leasewatch-state" | error: the reporter can't see
            /APP/environment/0/name="LEASEWATCH_QUEUE_URL" | error: several containers
            /volumes/0/host={"sourcePath":"/var/lib/state"} | error: .*shared between tasks
            /volumes/1/name=" secrets" | error: a volume is named " secrets"
            /APP/image=null | warning: app has no image
            /volumes/1=null | error: .*not declared
            /APP/mountPoints/0=null | error: /secrets/db.env is on no volume of app
            /APP/mountPoints/1/readOnly=true | error: app can't record what it loads
            /APP/dependsOn/0/condition="START" | error: app may start before the hook
            /APP/entryPoint=null & /APP/dependsOn=null | warning: app may start before the first version
            /APP/entryPoint=null & /APP/restartPolicy={"enabled":true} | warning: app restarts in place
            /APP/entryPoint/5=null & /APP/command=null | error: app gives the hook nothing to run
            /APP/entryPoint/0="/opt/leasewatch-hook" | warning: .*its image must hold
            /APP/image="distroless/java21:1" | error: app is distroless
            /APP/environment/0/name="spring.profiles.active" | warning: .*drops spring.profiles.active
            /APP/environment/1/value="api" | error: .*set LEASEWATCH_CONTAINER=app
            /APP/environment/2/value="/other" | warning: the wrapper does not record /secrets/config.env
            /APP/dockerLabels/leasewatch.secret.db.env="false" | warning: /secrets/db.env becomes environment variables
            /REPORTER/image="registry.example.com:5000/hook" & /REPORTER/versionConsistency="disabled" | warning: leasewatch has versionConsistency disabled
            /APP/dockerLabels/leasewatch.restart="stop" | warning: .*a service of one task is down
            SIGNAL/APP/readonlyRootFilesystem=true | error: .*needs a writable root
            SIGNAL/APP/readonlyRootFilesystem=true & /requiresCompatibilities=null | warning: .*needs a writable root
            SIGNAL/APP/entryPoint=null & /APP/image="distroless/java21:1" | error: .*needs /bin/sh
            SIGNAL/APP/restartPolicy={"enabled":true} | warning: ECS Exec can't enter app
            SIGNAL/pidMode="task" & /requiresCompatibilities=null | warning: .*only one of the task's containers
            SIGNAL/pidMode="task" | error: .*not process 1
            SIGNAL/APP/entryPoint/5="sh" & /APP/command=["-c","cd /app; java Main"] | warning: .*only the shell
            SIGNAL/APP/essential=true | warning: SIGHUP ends a JVM
            SIGNAL/APP/entryPoint/5="node" & /APP/linuxParameters={"initProcessEnabled":true} | warning: SIGHUP ends Node
            SIGNAL/APP/dockerLabels/leasewatch.change-signal="TERM" | warning: SIGTERM ends most programs
            /APP/dockerLabels/leasewatch.secret.config.change-mode="http" | error: .*add the label leasewatch.change-url
            /APP/dockerLabels/leasewatch.change-url="http://example.com/reload" | error: .*own loopback
            /APP/dockerLabels/leasewatch.tls-port="https" | error: .*not a list of ports
            POST/REPORTER/environment/2=null | error: .*needs a reporter with LEASEWATCH_ORDERS_TABLE
            POST/networkMode="bridge" | error: .*only in awsvpc or host mode
            """)
    void findsTheFault(String edits, String finding) throws IOException {
        var run = lint(edit(onboarded("jvm"), edits.replace("SIGNAL", SIGNAL).replace("POST", POST)));

        assertThat(run.out()).containsPattern(finding);
        assertThat(run.status()).as(run.out()).isEqualTo(finding.startsWith("error") ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/REPORTER/environment/0/value=\"${queue_url}\"",
                "/REPORTER/environment/1=null",
                "/containerDefinitions/1/image=\"hashicorp/vault:2.0.1\" & /containerDefinitions/1/linuxParameters={\"capabilities\":{\"add\":[\"IPC_LOCK\"]}}",
                "/REPORTER/mountPoints/1/containerPath=\"/secrets/\"",
                "/APP/image=\"api:latest\"",
                "/APP/versionConsistency=\"disabled\"",
                "/APP/image=\"api:main\" & /APP/versionConsistency=\"disabled\" & /APP/dockerLabels/leasewatch.restart=\"redeploy\"",
                "/APP/mountPoints/0=null & /APP/volumesFrom=[{\"sourceContainer\":\"vault-agent\"}]",
                POST + "/APP/readonlyRootFilesystem=true",
                SIGNAL
                        + "/APP/entryPoint/5=\"server\" & /APP/readonlyRootFilesystem=true & /requiresCompatibilities=[\"EC2\"] & /REPORTER/startTimeout=1800"
            })
    void passesOtherWaysToWireIt(String edits) throws IOException {
        assertThat(lint(edit(onboarded("jvm"), edits)).out()).startsWith("1 file: 0 errors, 0 warnings");
    }

    @Test
    void doesNotAskAContainerListForItsRoleOrVolumes() throws IOException {
        assertThat(lint(onboarded("jvm").path("containerDefinitions")).status()).isZero();
    }

    @Test
    void goesOnPastFilesItCannotReadAndNeverQuotesThem() throws IOException {
        var broken = Files.writeString(scratch.resolve("broken.json"), "{\n\"value\": hunter2}");
        var latin = Files.writeString(
                scratch.resolve("latin.json"), "[\"caf\u00e9 hunter2\"]", StandardCharsets.ISO_8859_1);
        var empty = Files.writeString(scratch.resolve("empty.json"), "");
        var files = Stream.of(broken, latin, empty, scratch.resolve("missing"), scratch, save(onboarded("jvm")));

        var run = Run.of(new LintCommand(), files.map(Path::toString).toArray(String[]::new));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .contains(
                        "broken.json: error: line 2",
                        "is not UTF-8",
                        "no containerDefinitions",
                        "no such file",
                        "6 files: 5 errors")
                .doesNotContain("hunter2");
    }

    @Test
    void failsOnAWarningOnlyWhenStrict() throws IOException {
        var file = save(example("jvm")).toString();

        assertThat(Run.of(new LintCommand(), file).status()).isZero();
        assertThat(Run.of(new LintCommand(), "--strict", file).status()).isEqualTo(1);
    }
}
