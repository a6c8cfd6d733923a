package io.leasewatch.cli.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.leasewatch.cli.Run;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What onboard and lint make of task definitions that are unlike our own examples. */
class StartableTasksTest extends WithTheCommands {
    private static final String DB = "--secret db=database/creds/api";
    private static final String ADD =
            DB + " --add-agent hashicorp/vault:2.0.2 --vault-address https://v --vault-role r";
    private static final String FARGATE = "/requiresCompatibilities=[\"FARGATE\"]";

    @ParameterizedTest
    @CsvSource({
        "agent-by-command,false,app",
        "agent-not-root,false,app",
        "migration-on-ec2,false,app",
        "shared-volume,false,app",
        "app-beside-vault-server,true,shop",
        "azure-key-vault,true,app",
        "log-router-first,true,app",
        "mesh-proxy,true,shop"
    })
    void findsTheAppAndTheAgentAndGivesWhatLintPasses(String sample, boolean addsAgent, String app) throws IOException {
        Run first = onboard(sample(sample), addsAgent ? ADD : DB);

        assertThat(container(first.json(), app).path("dockerLabels")).isNotEmpty();
        assertThat(container(first.json(), "leasewatch")
                        .path("memoryReservation")
                        .asInt())
                .isEqualTo(16);
        assertThat(lint(first.json()).out()).contains("1 file: 0 errors, 0 warnings");
        assertThat(onboard(first.json(), addsAgent ? ADD : DB).out()).isEqualTo(first.out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            agent-waits-for-app | /family="a" | | vault-agent waits for app, which waits
            agent-not-root | /containerDefinitions/1/volumesFrom=[{"sourceContainer":"app"}] | | vault-agent waits for app
            agent-not-root | /containerDefinitions/1/links=["app:web"] | | vault-agent waits for app
            migration-on-ec2 | /containerDefinitions/1/dependsOn=[{"containerName":"app","condition":"START"}] | --container migrate | waits for migrate
            agent-runs-the-app | /family="a" | --agent app --container app | runs Vault Agent or consul-template itself
            shared-volume | /family="a" | --file db=/config/db.env | which tasks share
            shared-volume | /volumes=[{"name":"s","host":{"sourcePath":"/s"}}] | --file db=/config/db.env | which tasks share
            shared-volume | /volumes=[{"name":"s","s3filesVolumeConfiguration":{}}] | --file db=/config/db.env | which tasks share
            windows-on-ec2 | /family="a" | ADD | Linux only
            windows-on-ec2 | /APP/image="example/site:1" | ADD | Linux only
            agent-runs-the-app | /family="a" | ADD | runs Vault Agent or consul-template itself
            envconsul | /family="a" | ADD | from envconsul
            envconsul | /family="a" | ADD | one service tag is enough
            azure-key-vault | /APP/environment=[{"name":"SPRING_CONFIG_IMPORT","value":"vault://"}] | ADD | infra/examples/spring
            server-without-command | /family="a" | | no container looks like Vault Agent
            app-beside-vault-server | /family="a" | | no container looks like Vault Agent
            """)
    void refusesATaskThatCouldNotStartOrBeWatched(String sample, String edits, String options, String why)
            throws IOException {
        Run run = onboard(
                edit(sample(sample), edits), options == null ? DB : options.equals("ADD") ? ADD : DB + " " + options);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(why).hasLineCount(1);
        assertThat(scratch.resolve("out")).doesNotExist();
    }

    /** Each row breaks the jvm example after onboarding. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /containerDefinitions/1/dependsOn=[{"containerName":"app","condition":"START"}] | error: vault-agent waits for app
            /REPORTER/volumesFrom=[{"sourceContainer":"app"}] | error: app and leasewatch wait for each other
            /volumes/1/efsVolumeConfiguration={"fileSystemId":"fs-1"} | error: .*leasewatch-secrets, which tasks share
            /APP/workingDirectory="C:\\\\\\\\app" | error: the hook runs on Linux only
            /containerDefinitions/1/user="100" | error: .*vault-agent is not root
            /containerDefinitions/1/entryPoint=null & /containerDefinitions/1/image="hashicorp/vault:2.0.2" | error: .*is not root
            /containerDefinitions/1/user=null | warning: .*may not be root
            /requiresCompatibilities=["EC2"] | warning: on EC2 .*raise it to 1800
            /requiresCompatibilities=["EC2","FARGATE"] | warning: on EC2 .*remove it
            /requiresCompatibilities=["MANAGED_INSTANCES"] | warning: on EC2 .*raise it to 600
            /requiresCompatibilities=["MANAGED_INSTANCES"] & /REPORTER/startTimeout=600 | 0 errors, 0 warnings
            /requiresCompatibilities=["EC2","MANAGED_INSTANCES"] & /REPORTER/startTimeout=1800 | error: Managed Instances allow .* 600
            /REPORTER/startTimeout=1800 | error: Fargate allows
            /APP/dependsOn=[{"containerName":"leasewatch","condition":"HEALTHY"},{"containerName":"vault-agent","condition":"SUCCESS"}] | warning: .*vault-agent takes over 120 s
            /proxyConfiguration={"containerName":"vault-agent"} & /REPORTER/dependsOn=null | warning: .*only through the mesh
            """)
    void lintFindsTheSameFaults(String edits, String finding) throws IOException {
        assertThat(lint(edit(onboarded("jvm"), edits)).out()).containsPattern(finding);
    }

    @Test
    void opensTheNewVolumeBeforeAnAgentThatIsNotRoot() throws IOException {
        JsonNode task = onboard(sample("agent-not-root"), DB).json();

        assertThat(waits(task, "vault-agent")).containsExactly("leasewatch-volumes SUCCESS");
        assertThat(container(task, "leasewatch-volumes")
                        .at("/mountPoints/0/sourceVolume")
                        .asText())
                .isEqualTo("leasewatch-secrets");
        assertThat(container(task, "vault-agent").path("user").asText()).isEqualTo("100");
    }

    @Test
    void aSecondRunRepairsWhatAnEarlierReleaseWrote() throws IOException {
        JsonNode old =
                edit(onboarded("jvm"), "/containerDefinitions/1/user=\"100\" & /requiresCompatibilities=[\"EC2\"]");

        assertThat(lint(onboard(old, OPTIONS.get("jvm")).json()).out()).startsWith("1 file: 0 errors, 0 warnings");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /family="a" | 1800
            /requiresCompatibilities=null | 1800
            /requiresCompatibilities=["FARGATE"] | 120
            /requiresCompatibilities=["FARGATE","EC2"] | 0
            /requiresCompatibilities=["MANAGED_INSTANCES"] | 600
            /requiresCompatibilities=["EC2","MANAGED_INSTANCES"] | 600
            /requiresCompatibilities=null & /networkMode="awsvpc" & /cpu="256" | 0
            """)
    void setsOnlyATimeoutThatAMigrationOrAPullCannotRunInto(String edits, int seconds) throws IOException {
        JsonNode task = onboard(edit(sample("migration-on-ec2"), edits), DB).json();

        assertThat(container(task, "leasewatch").path("startTimeout").asInt()).isEqualTo(seconds);
        assertThat(waits(task, "leasewatch"))
                .isEqualTo(seconds == 120 ? List.of("vault-agent START", "migrate SUCCESS") : List.of());
    }

    @Test
    void aMigrationThatIsOnboardedLaterDoesNotCloseACircle() throws IOException {
        JsonNode first = onboard(edit(sample("migration-on-ec2"), FARGATE), DB).json();

        JsonNode task = onboard(first, DB + " --container migrate").json();

        assertThat(waits(task, "leasewatch")).containsExactly("vault-agent START");
        assertThat(container(task, "leasewatch").has("startTimeout")).isFalse();
        assertThat(lint(task).out()).startsWith("1 file: 0 errors, 0 warnings");
    }

    @Test
    void whatItAddsWaitsForTheMesh() throws IOException {
        JsonNode task = onboard(sample("mesh-proxy"), ADD).json();

        assertThat(waits(task, "leasewatch")).containsExactly("proxy HEALTHY");
        assertThat(waits(task, "vault-agent")).containsExactly("proxy HEALTHY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/APP/memory=512", "/memory=\"1 GB\" & /APP/memoryReservation=1020"})
    void reservesNoMemoryThatTheTaskDoesNotHave(String edits) throws IOException {
        Run run = onboard(edit(sample("agent-not-root"), edits), DB);

        assertThat(container(run.json(), "leasewatch").has("memoryReservation")).isFalse();
        assertThat(run.err()).contains("leasewatch has no memory reservation");
    }

    @ParameterizedTest
    @CsvSource({
        "image-filled-by-ci,warning: app has no image",
        "envconsul,from envconsul",
        "windows-on-ec2,Linux only",
        "shared-volume,which tasks share",
        "azure-key-vault,otherwise run leasewatch onboard"
    })
    void lintSaysWhatWorksForATaskThatHasNoLabelYet(String sample, String advice) throws IOException {
        Run run = lint(sample(sample));

        assertThat(run.out()).contains(advice);
        assertThat(run.status()).isZero();
    }

    @Test
    void pointsOutASidecarsSecretsUntilALabelDecides() throws IOException {
        JsonNode input =
                edit(sample("log-router-first"), "/APP/secrets=[{\"name\":\"API_KEY\",\"valueFrom\":\"/key\"}]");
        String note = "note: a new value of API_KEY in log_router restarts the whole service";

        Run run = onboard(input, ADD);

        assertThat(run.err()).contains(note, "leasewatch.ignore=true");
        assertThat(lint(run.json()).out()).contains(note, "0 warnings");
        assertThat(lint(edit(run.json(), "/APP/dockerLabels={\"leasewatch.ignore\":\"true\"}"))
                        .out())
                .startsWith("1 file: 0 errors, 0 warnings");
    }

    private static List<String> waits(JsonNode task, String name) {
        return container(task, name)
                .path("dependsOn")
                .valueStream()
                .map(on -> on.path("containerName").asText() + " "
                        + on.path("condition").asText())
                .toList();
    }
}
