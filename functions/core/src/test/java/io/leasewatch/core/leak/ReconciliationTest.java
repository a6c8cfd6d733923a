package io.leasewatch.core.leak;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.audit.LiveCredentials;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.compare.SecretPath;
import io.leasewatch.core.scan.Place;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.LeaseId;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.vaultlog.LogReducer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each task is named by one hex digit. The leak was found at noon. */
class ReconciliationTest {
    private static final String ROLE = "database/creds/app";
    private static final String PKI = "pki/issue/web";
    private static final String ACCOUNT = "111111111111";
    private static final Instant LEAK = Instant.parse("2026-06-01T12:00:00Z");
    private static final Instant EARLIER = LEAK.minusSeconds(600);
    private static final Instant END = LEAK.plusSeconds(86_400);

    private final Map<Question, Answer> answers = new HashMap<>();
    private final Set<LeaseId> listed = new HashSet<>();
    private final List<Issued> issued = new ArrayList<>();
    private final List<HoldersReport.Holder> holders = new ArrayList<>();
    private final LogReducer log = new LogReducer("");
    private boolean mayList = true;

    private final class Vault implements Sources.Reader {
        @Override
        public Optional<String> vaultIdentity() {
            return Optional.of("vault");
        }

        @Override
        public void expect(Collection<Question> questions) {}

        @Override
        public Answer ask(Question question) {
            return answers.getOrDefault(question, Answer.Unreachable.byFault("a rate limit"));
        }

        @Override
        public Optional<Set<LeaseId>> leasesFrom(String path) {
            Set<LeaseId> keys = path.equals(ROLE)
                    ? listed
                    : path.equals("database/creds") ? Set.of(new LeaseId(ROLE + "/")) : Set.of();
            return mayList ? Optional.of(keys) : Optional.empty();
        }
    }

    private static String arn(String task) {
        return "arn:aws:ecs:us-east-1:" + ACCOUNT + ":task/prod/" + task.repeat(32);
    }

    private LeaseId lease(String name, Instant at) {
        var id = new LeaseId(ROLE + "/" + name);
        listed.add(id);
        answers.put(new Question.OfLease(id), new Answer.Term(LEAK, at, at, END, true, null, null, false));
        return id;
    }

    private void took(String task, boolean stopped, LeaseId lease) {
        issued.add(new Issued("prod", arn(task), stopped, ROLE, lease.digest(), null, null, EARLIER));
    }

    private LogTakers listenFor(String path) {
        var takers = new LogTakers(SecretPath.parse(path));
        log.onRead(takers);
        return takers;
    }

    private void logged(String by, String account, String path, String response) {
        log.add("""
                {"time": "%s", "type": "response", "auth": {"display_name": "%s", "metadata": {"account_id": "%s"}}, \
                "request": {"operation": "read", "path": "%s"}, "response": %s}""".formatted(EARLIER, by, account, path, response));
    }

    private void logged(String by, String account, LeaseId lease) {
        logged(by, account, ROLE, "{\"secret\": {\"lease_id\": \"" + lease.value() + "\"}}");
    }

    private void loggedCertificate(String by, String serial) {
        answers.putIfAbsent(new Question.OfCertificate(PKI, serial), new Answer.Revocation(null));
        logged(
                by,
                ACCOUNT,
                PKI,
                "{\"data\": {\"certificate\": \"hmac-sha256:%s\", \"serial_number\": \"%s\", \"expiration\": %d}}"
                        .formatted(by, serial, END.getEpochSecond()));
    }

    private HoldersReport report(String path) {
        var source = path.equals(PKI)
                ? new Source(PKI, "certificate", false, null, null, null)
                : new Source(ROLE, "lease", false, null, null, null);
        var place = new Place(ACCOUNT, "us-east-1", null, null, null, null, null);
        return new HoldersReport(
                1,
                LEAK,
                path,
                LEAK,
                List.of("prod"),
                1,
                holders,
                List.of(),
                List.of(),
                List.of(),
                List.of(source),
                issued,
                List.of(place),
                null);
    }

    private Reconciliation.Sorted sort(String path, LogTakers takers) {
        HoldersReport report = report(path);
        return Reconciliation.sort(
                LiveCredentials.list(Vault::new, Workers.SERIAL, report, LEAK, takers)
                        .orElseThrow(),
                report,
                takers != null);
    }

    @ParameterizedTest
    @ValueSource(strings = {ROLE, "database/roles/app", "database"})
    void onlyTheLeaseOfATaskThatIsKnownToHaveStoppedIsSafe(String path) {
        LogTakers takers = listenFor(path);
        LeaseId safe = lease("safeId", EARLIER);
        took("a", true, safe);
        LeaseId shared = lease("sharedId", EARLIER);
        took("a", true, shared);
        took("b", false, shared);
        holders.add(new HoldersReport.Holder("prod", "api", arn("b"), null, EARLIER, "running", true, null, List.of()));
        took("c", false, lease("droppedId", EARLIER.plusSeconds(1)));
        logged("oidc-ann", "", lease("personsId", EARLIER.plusSeconds(2)));
        logged("aws-app/" + "d".repeat(32), ACCOUNT, lease("otherRegionId", EARLIER.plusSeconds(3)));
        lease("newerId", LEAK.plusSeconds(1));

        Reconciliation.Sorted sorted = sort(path, takers);

        assertThat(sorted.revocable()).extracting(Reconciliation.Live::lease).containsExactly(safe);
        assertThat(sorted.counts().held()).isOne();
        assertThat(sorted.counts().unaccounted())
                .extracting(Reconciliation.Unaccounted::takenBy)
                .satisfiesExactly(
                        by -> assertThat(by).contains("still runs"),
                        by -> assertThat(by).contains("oidc-ann"),
                        by -> assertThat(by).contains("dddd", "where this did not look"));
        assertThat(Json.write(report(path).with(sorted.counts()))).doesNotContain("Id\"", safe.digest());
    }

    @Test
    void aLeaseThatIsUnaccountedForFailsTheProofEvenIfVaultWillNotDateIt() {
        var undated = new LeaseId(ROLE + "/id");
        listed.add(undated);
        took("a", true, undated);

        Reconciliation.Sorted sorted = sort(ROLE, null);

        assertThat(sorted.revocable()).isEmpty();
        assertThat(report(ROLE).with(sorted.counts()).proof()).isEqualTo(3);
    }

    @Test
    void withoutTheRightToListItSaysThatItCouldNotCheck() {
        took("a", true, lease("id", EARLIER));
        mayList = false;

        Reconciliation counts = sort(ROLE, null).counts();

        assertThat(counts.checked()).isEmpty();
        assertThat(counts.unchecked()).singleElement().asString().contains("sys/leases/lookup/" + ROLE);
    }

    @Test
    void certificatesGoByTheirSerialsWhichTheLogMustShow() {
        LogTakers takers = listenFor(PKI);
        issued.add(new Issued("prod", arn("a"), true, PKI, null, "0a:01", END, EARLIER));
        loggedCertificate("aws-app/" + "a".repeat(32), "hmac-sha256:01");
        loggedCertificate("oidc-ann", "0b:02");
        loggedCertificate("oidc-bob", "hmac-sha256:03");
        answers.put(new Question.OfCertificate(PKI, "0c:04"), new Answer.Revocation(EARLIER));
        loggedCertificate("oidc-cy", "0c:04");

        Reconciliation.Sorted sorted = sort(PKI, takers);

        assertThat(sorted.revocable()).extracting(Reconciliation.Live::serial).containsExactly("0a:01");
        assertThat(sorted.counts().unaccounted())
                .hasSize(2)
                .anyMatch(
                        each -> "0b:02".equals(each.serial()) && each.takenBy().contains("oidc-ann"))
                .anyMatch(each -> each.takenBy().contains("audit_non_hmac_response_keys"));
        assertThat(sort(PKI, null).counts().unchecked())
                .singleElement()
                .asString()
                .contains("--vault-log");
    }

    @Test
    void aTaskOfAnAccountThatWasNotSearchedIsAPossibleHolder() {
        LogTakers takers = listenFor(ROLE);
        logged("aws-app/" + "a".repeat(32), ACCOUNT, lease("ours", EARLIER));
        logged("aws-app/" + "b".repeat(32), "222222222222", lease("theirs", EARLIER));

        assertThat(takers.outside(report(ROLE)))
                .extracting(HoldersReport.Possible::account)
                .containsExactly("222222222222");
    }
}
