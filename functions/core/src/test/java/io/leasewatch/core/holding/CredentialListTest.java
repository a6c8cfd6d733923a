package io.leasewatch.core.holding;

import static io.leasewatch.core.fixture.LoggedService.DB;
import static io.leasewatch.core.fixture.LoggedService.at;
import static io.leasewatch.core.fixture.LoggedService.withAClient;
import static io.leasewatch.core.fixture.LoggedService.withAnAgent;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fixture.LoggedService;
import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.ContainerDefinition.Links;
import io.leasewatch.core.fleet.ContainerKind.Role;
import io.leasewatch.core.fleet.ContainerKind.VaultUse;
import io.leasewatch.core.judge.JudgedSecret;
import io.leasewatch.core.receipt.FileCertificate;
import io.leasewatch.core.receipt.Load;
import io.leasewatch.core.receipt.Receipt;
import io.leasewatch.core.receipt.Render;
import io.leasewatch.core.receipt.RenderDetails;
import io.leasewatch.core.receipt.Unleased;
import io.leasewatch.core.source.Credential;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each credential of a task is listed once, whether or not it is watched. */
class CredentialListTest {
    private static final long DAY = 86_400;

    private static Credential version(int number) {
        return new Credential.Kv2("secret/data/app", false, number, at(number));
    }

    private static Render render(int number) {
        return Render.of("v" + number, at(number), List.of(version(number)), null);
    }

    private static Load load(String by, int number) {
        return new Load(by, render(number), false, false);
    }

    private static LoggedService naming(String file) {
        LoggedService service = withAClient(VaultUse.NONE);
        service.tags.put("leasewatch.secret.app.file", file);
        return service;
    }

    private static List<Credential> unwatched(LoggedService service) {
        return service.judgedAt(600).unwatched().stream()
                .map(each -> each.held().credential())
                .toList();
    }

    private static List<Credential> foundIn(Render render) {
        return FileCredentials.in("/f", render).toList();
    }

    @Test
    void aFileThatNoSecretNamesHoldsItsFirstRenderAndItsLatest() {
        assertThat(unwatched(naming("/other").reporting(new Receipt.File("/f", render(3), load("-", 1), List.of()))))
                .containsExactly(version(1), version(3));
    }

    @Test
    void itsNotedLoadsTakeThePlaceOfTheFirstRenderAndAreListedOnce() {
        assertThat(unwatched(naming("/other")
                        .reporting(new Receipt.File(
                                "/f", render(3), load("-", 1), List.of(load("app", 2), load("side", 3))))))
                .containsExactly(version(2), version(3));
    }

    @Test
    void ofAWatchedFileOnlyWhatAnotherRunningContainerLoadedIsUnwatched() {
        LoggedService service = naming("/f")
                .running("side", Role.MONITOR, VaultUse.NONE, Links.NONE)
                .running("job", Role.INIT, VaultUse.NONE, Links.NONE)
                .ended("job")
                .reporting(new Receipt.File(
                        "/f", render(5), load("-", 1), List.of(load("job", 2), load("side", 3), load("app", 4))));

        assertThat(unwatched(service)).containsExactly(version(3));
        assertThat(service.judgedAt(600).secrets().get(0).credentials())
                .extracting(each -> each.held().credential())
                .containsExactly(version(4), version(5));
    }

    @Test
    void anAgentsOwnInjectedSecretIsListedUntilItStops() {
        LoggedService service = withAClient(VaultUse.NONE)
                .running(ContainerDefinition.of(
                        "vault-agent",
                        "hashicorp/vault:2.0.1",
                        false,
                        Map.of(),
                        Set.of(),
                        Map.of("SECRET_ID", "/id"),
                        null));
        assertThat(unwatched(service)).containsExactly(new Credential.Injected("/id"));

        assertThat(unwatched(service.ended("vault-agent"))).isEmpty();
    }

    @Test
    void theLogsLaterReadIsListedAndOneThatALaterReadReplacedIsNot() {
        LoggedService service = withAnAgent()
                .login("t", 1, DAY)
                .written(-9, "a")
                .read("t", 2, "a")
                .written(4, "b")
                .read("t", 5, "b")
                .written(99, "c")
                .read("t", 100, "c");

        assertThat(unwatched(service))
                .extracting(each -> ((Credential.Kv2) each).version())
                .containsExactly(3);
    }

    @Test
    void twoClientsMayEachHoldTheVersionThatTheyReadBeforeTheAppStarted() {
        LoggedService service = withAClient(VaultUse.OTHER)
                .login("t", 1, DAY)
                .login("u", 1, DAY)
                .written(-9, "a")
                .read("t", 2, "a")
                .written(4, "b")
                .read("u", 5, "b");

        assertThat(service.judgedAt(600).secrets().get(0).holding().held()).hasSize(2);
    }

    @Test
    void aReceiptAccountsForEveryReadOfItsPathsAndForNoOther() {
        LoggedService service = naming("/f")
                .login("t", 1, DAY)
                .written(-9, "a")
                .read("t", 2, "a")
                .written(99, "b")
                .read("t", 100, "b")
                .lease("t", 3, "one", DAY)
                .reporting(new Receipt.File("/f", render(2), load("-", 2), List.of()));
        service.tags.put("leasewatch.secret.database.creds.app.ignore", "true");

        assertThat(unwatched(service)).extracting(Credential::path).containsExactly(DB);
        assertThat(service.judgedAt(600).secrets()).hasSize(1);
    }

    @Test
    void aReceiptAccountsForAValueWithNoLeaseByItsPath() {
        var undated = new Render(
                "a",
                at(2),
                List.of(),
                null,
                List.of(new Unleased("aws/static-creds/app")),
                List.of(),
                false,
                RenderDetails.NONE);
        LoggedService service = naming("/f")
                .login("t", 1, DAY)
                .reporting(new Receipt.File("/f", undated, new Load("-", undated, false, false), List.of()));
        for (String role : List.of("app", "other")) {
            service.entry(
                    "t", 2, "read", "aws/static-creds/" + role, "aws", "{}", "\"data\":{\"key\":\"hmac-sha256:1\"}");
        }

        List<JudgedSecret> secrets = service.judgedAt(600).secrets();

        assertThat(secrets)
                .extracting(secret -> secret.policy().name())
                .containsExactly("app", "aws.static-creds.other");
        assertThat(secrets.get(0).credentials())
                .extracting(each -> each.held().credential())
                .containsExactly(new Credential.Undated("aws/static-creds/app"));
        assertThat(secrets.get(0).checks())
                .as("only a later render can say anything of it")
                .isEmpty();
    }

    @Test
    void theHistoryOfEachKvSecretInTheReceiptIsAskedFor() {
        ObservedTask task = naming("/f")
                .reporting(new Receipt.File("/f", render(2), load("-", 1), List.of()))
                .judgedAt(600)
                .observed();

        assertThat(new TaskEvidence(
                                task.task(), task.definition(), task.policy(), task.receiptStatus(), List.of(), null)
                        .reportedKv2Paths())
                .containsExactly("secret/data/app");
    }

    private static Render withCertificates(List<Credential> named, FileCertificate... certificates) {
        return new Render("a", at(2), named, null, List.of(), List.of(certificates), false, RenderDetails.NONE);
    }

    private static FileCertificate ca(String serial, long fromDay, long untilDay) {
        return new FileCertificate(serial, at(fromDay * DAY), at(untilDay * DAY), true);
    }

    @Test
    void aChainEndsWithTheFirstOfTheCasThatWereValidWhenItsLeafWasIssued() {
        Render render = withCertificates(
                List.of(),
                new FileCertificate("leaf", at(0), at(9 * DAY), false),
                ca("ended", -90, -1),
                ca("not yet", 2, 3),
                ca("intermediate", -9, 30),
                ca("root", -90, 900));

        assertThat(foundIn(render))
                .extracting(each -> ((Credential.InFile) each).serial())
                .containsExactly("leaf", "intermediate");
    }

    @Test
    void aCertificateThatTheSourcesFileNamesIsLeftToVault() {
        Render render = withCertificates(
                List.of(new Credential.Certificate("pki/issue/app", "0a", at(DAY))),
                new FileCertificate("0a", at(0), at(DAY), false),
                new FileCertificate("0b", at(0), at(DAY), false));

        assertThat(foundIn(render))
                .extracting(each -> ((Credential.InFile) each).serial())
                .containsExactly("0b");
    }

    @Test
    void aTokenThatIsKeptInKvIsNoCredentialOfItsOwn() {
        var details = new RenderDetails(null, null, false, false, new RenderDetails.Signed(at(0), at(DAY), "rest"));

        assertThat(foundIn(new Render("a", at(2), List.of(version(1)), null, List.of(), List.of(), false, details)))
                .isEmpty();
    }
}
