package io.leasewatch.core.vaultlog;

import static io.leasewatch.core.vaultlog.SampleLog.A;
import static io.leasewatch.core.vaultlog.SampleLog.B;
import static io.leasewatch.core.vaultlog.SampleLog.C;
import static io.leasewatch.core.vaultlog.SampleLog.CREATED;
import static io.leasewatch.core.vaultlog.SampleLog.D;
import static io.leasewatch.core.vaultlog.SampleLog.STARTED;
import static io.leasewatch.core.vaultlog.SampleLog.reduce;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Credential;
import io.leasewatch.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogReducerTest {
    private static final List<String> LINES = SampleLog.lines();
    private static final VaultLog.Excerpt WHOLE = reduce(LINES).whole();

    private static LoggedTask logged(String id, String role, VaultLog.Excerpt log) {
        return LoggedTask.of(SampleLog.task(id, CREATED, STARTED), SampleLog.role(role), log);
    }

    private static List<String> taken(LoggedTask task) {
        return task.paths().stream()
                .map(reads -> reads.distinct().size() + " " + reads.latest().kind() + " "
                        + reads.latest().source())
                .toList();
    }

    private static Read first(LoggedTask task, String path) {
        return task.paths().stream()
                .map(reads -> reads.distinct().get(0))
                .filter(read -> read.isAt(path))
                .findFirst()
                .orElseThrow();
    }

    private static VaultLog.Excerpt edited(UnaryOperator<String> edit) {
        return reduce(LINES.stream().map(edit).toList()).whole();
    }

    private static VaultLog.Excerpt without(Predicate<String> dropped) {
        return reduce(LINES.stream().filter(dropped.negate()).toList()).whole();
    }

    @Test
    void findsEachKindOfSecretAndNoDenialMissRenewalOrMetadata() {
        LoggedTask task = logged(A, "app", WHOLE);

        assertThat(task.coverage()).isEqualTo(LogCoverage.COVERED);
        assertThat(taken(task))
                .containsExactly(
                        "1 LEASE database/creds/app",
                        "1 STATIC_ROLE database/static-creds/report",
                        "1 KV1 kv/old",
                        "1 CERTIFICATE pki/issue/web",
                        "1 KV2 secret/data/app",
                        "2 KV2 secret/data/early",
                        "1 KV2 secret/data/pinned?version=1");
        assertThat(first(task, "pki/issue/web").stamp()).isEqualTo(Instant.ofEpochSecond(1798306032));
        assertThat(first(task, "pki/issue/web").serial()).isNull();
        assertThat(first(task, "database/static-creds/report").stamp()).isEqualTo("2026-12-25T17:27:08.056868621Z");
    }

    @Test
    void countsAnEntryOnlyIfItsMountAccountRoleAndTaskIdAllMatch() {
        assertThat(taken(logged(B, "my-app", WHOLE))).containsExactly("2 LEASE database/creds/app");
        assertThat(taken(logged(B, "app", WHOLE))).containsExactly("1 STATIC_ROLE database/static-creds/report");
        assertThat(List.of(
                        logged(A, "pp", WHOLE),
                        logged(A, "App", WHOLE),
                        logged(A, "my-app", WHOLE),
                        logged(A.substring(1), "app", WHOLE),
                        logged(A, "app", edited(line -> line.replace(SampleLog.ACCOUNT, "999999999999"))),
                        logged(
                                A,
                                "app",
                                edited(line -> line.replace("\"mount_type\":\"aws\"", "\"mount_type\":\"jwt\"")))))
                .allSatisfy(task -> {
                    assertThat(task.paths()).isEmpty();
                    assertThat(task.coverage()).isEqualTo(LogCoverage.NO_AWS_LOGIN);
                });
    }

    @Test
    void followsAMountWithASlashInItsName() {
        assertThat(logged(
                        A,
                        "app",
                        edited(line ->
                                line.replace("auth/aws/", "auth/team/aws/").replace("\"aws-app/", "\"team-aws-app/"))))
                .satisfies(task -> {
                    assertThat(task.coverage()).isEqualTo(LogCoverage.COVERED);
                    assertThat(task.paths()).isEqualTo(logged(A, "app", WHOLE).paths());
                    assertThat(task.logins().values())
                            .isNotEmpty()
                            .allMatch(login -> login.role().path().equals("auth/team/aws"));
                });
    }

    @Test
    void saysWhyItDoesNotCoverATask() {
        Function<Instant, LogCoverage> createdAt =
                at -> LoggedTask.of(SampleLog.task("e".repeat(32), at, at), SampleLog.role("app"), WHOLE)
                        .coverage();

        assertThat(createdAt.apply(CREATED.minusSeconds(60))).isEqualTo(LogCoverage.TOO_OLD);
        assertThat(createdAt.apply(CREATED)).isEqualTo(LogCoverage.NO_AWS_LOGIN);
        assertThat(createdAt.apply(CREATED.plusSeconds(60))).isEqualTo(LogCoverage.TOO_NEW);
        assertThat(logged(C, "app", WHOLE).coverage()).isEqualTo(LogCoverage.WRAPPED_READ);
        assertThat(logged(D, "app", WHOLE).coverage()).isEqualTo(LogCoverage.CHILD_TOKEN);
        assertThat(logged(
                                A,
                                "app",
                                edited(line -> line.replace(
                                        "{\"id\":\"root\"},\"operation\":\"read\"",
                                        "{\"id\":\"x\",\"path\":\"team/\"},\"operation\":\"read\"")))
                        .coverage())
                .isEqualTo(LogCoverage.OTHER_NAMESPACE);
    }

    @Test
    void doesNotCoverATaskWhoseFirstLoginIsMissingThoughALaterOneIsThere() {
        assertThat(logged(B, "my-app", without(line -> !line.contains("T17:27:18")))
                        .coverage())
                .isEqualTo(LogCoverage.TOO_OLD);
        assertThat(logged(B, "my-app", without(line -> line.contains("auth/aws/login") && !line.contains("T17:27:18")))
                        .coverage())
                .isEqualTo(LogCoverage.NO_AWS_LOGIN);
    }

    @Test
    void learnsTheMountOfATaskWithNoLoginFromAnotherTasksLogin() {
        LoggedTask task = logged(A, "app", without(line -> line.contains("auth/aws/login") && line.contains(A)));

        assertThat(task.paths()).hasSize(7);
        assertThat(task.coverage()).isEqualTo(LogCoverage.NO_AWS_LOGIN);
    }

    @Test
    void tellsARewriteOfTheSameDataFromAChange() {
        assertThat(compared(WHOLE, "secret/app", 2)).as("by its writes").isEqualTo(KvHistory.Data.SAME);
        assertThat(compared(WHOLE, "secret/app", 3)).isEqualTo(KvHistory.Data.DIFFERENT);
        assertThat(compared(WHOLE, "secret/app", 4)).isEqualTo(KvHistory.Data.NOT_SEEN);
        assertThat(compared(WHOLE, "secret/early", 2))
                .as("by its reads; the first write is older than the log")
                .isEqualTo(KvHistory.Data.SAME);
    }

    private static KvHistory.Data compared(VaultLog.Excerpt log, String path, int version) {
        LoggedTask task = logged(A, "app", log);
        Read read = first(task, path);
        return task.historyOf(read.path())
                .compare(
                        (Credential.Kv2) read.credentials().get(0),
                        read,
                        new Answer.Kv2.Version(version, read.at(), read.at(), null, false));
    }

    @Test
    void takesAVersionForChangedWhenNoComparisonCanBeMade() {
        for (VaultLog.Excerpt log : List.of(
                edited(line -> line.contains("secret/data/app") ? line.replace("\"update\"", "\"patch\"") : line),
                edited(line -> line.replaceAll("\"password\":\"hmac[^\"]+\"", "\"password\":1234")))) {
            assertThat(compared(log, "secret/app", 2)).isEqualTo(KvHistory.Data.INCOMPARABLE);
        }
    }

    @Test
    void givesTheSameResultInAnyOrderWithRepeatsAndInAnyBatches() {
        for (int seed = 0; seed < 20; seed++) {
            List<String> lines = new ArrayList<>(LINES);
            lines.addAll(LINES);
            Collections.shuffle(lines, new Random(seed));
            Map<TaskKey, TaskLog> merged = new HashMap<>();
            for (int from = 0; from < lines.size(); from += 7) {
                reduce(lines.subList(from, Math.min(lines.size(), from + 7)))
                        .whole()
                        .tasks()
                        .forEach((key, log) -> merged.merge(key, log, TaskLog::and));
            }

            assertThat(reduce(lines).whole()).isEqualTo(WHOLE);
            assertThat(merged).isEqualTo(WHOLE.tasks());
        }
    }

    @Test
    void keepsOnlyTheEarliestAndLatestOfManyLeases() {
        String read = LINES.stream()
                .filter(line -> line.contains(A) && line.contains("\"lease_id\":\"database"))
                .findFirst()
                .orElseThrow();
        List<String> lines = new ArrayList<>(LINES);
        for (int i = 0; i < 1000; i++) {
            lines.add(read.replace("database/creds/app/", "database/creds/app/" + i)
                    .replaceFirst("\"time\":\"[^\"]+", "\"time\":\"" + STARTED.plusSeconds(i + 1)));
        }
        Collections.shuffle(lines, new Random(1));

        Reads reads = logged(A, "app", reduce(lines).whole()).paths().get(0);

        assertThat(reads.distinct()).hasSize(18);
        assertThat(reads.distinct().get(0)).isEqualTo(first(logged(A, "app", WHOLE), "database/creds/app"));
        assertThat(logged(A, "app", reduce(lines).whole()).coverage())
                .as("one that it took as it started was left out")
                .isEqualTo(LogCoverage.TOO_MANY_PATHS);
        assertThat(reads.latest().at()).isEqualTo(STARTED.plusSeconds(1000));
    }

    @Test
    void stopsKeepingPathsPastItsLimitAndSaysSo() {
        List<String> lines = new ArrayList<>(LINES);
        IntStream.range(0, 150)
                .forEach(i -> LINES.stream()
                        .filter(line -> line.contains("kv/old"))
                        .forEach(line -> lines.add(line.replace("kv/old", "kv/" + i))));

        LoggedTask task = logged(A, "app", reduce(lines).whole());

        assertThat(task.paths()).hasSize(Session.MOST_PATHS + 1);
        assertThat(task.coverage()).isEqualTo(LogCoverage.TOO_MANY_PATHS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFENTRY",
                "Dec 25 17:27:12 vault-0 vault[7]: ENTRY",
                "2026-12-25T17:27:12Z stdout F ENTRY",
                "{job=\"vault\"} ENTRY ",
                "[0] vault: [1798219632.1, ENTRY]",
                "{\"log\":QUOTED,\"stream\":\"stdout\",\"time\":\"2020-01-01T00:00:00Z\"}",
                "{\"type\":\"vault\",\"event\":ENTRY}",
                "{\"logEvents\":[{\"id\":\"1\",\"message\":QUOTED}]}",
                "{\"host\":\"a\"} ENTRYENTRY"
            })
    void readsAnEntryThatAShipperPrefixedOrWrapped(String form) {
        assertThat(edited(line -> form.replace("ENTRY", line).replace("QUOTED", Json.write(line + "\n"))))
                .isEqualTo(WHOLE);
    }

    @Test
    void readsATimeThatAShipperRewrote() {
        assertThat(edited(line -> line.replaceFirst("(\"time\":\"[\\d-]+)T17([^Z]+)Z", "$1 19$2+0200")))
                .isEqualTo(WHOLE);
    }

    @Test
    void countsLinesThatAreNotEntriesAndLosesNothingToThem() {
        List<String> lines = new ArrayList<>(List.of(
                "==> Vault server started!",
                "{",
                "{}",
                "[1]",
                "{".repeat(100_000),
                "{\"a\":".repeat(100_000),
                "{\0\0\0}",
                "{\"type\":\"response\",\"time\":\"soon\",\"request\":{}}",
                "{\"type\":\"response\",\"time\":\"2020-01-01T00:00:00Z\",\"request\":7,\"auth\":[]}"));
        int others = lines.size();
        lines.addAll(List.of("", " \t"));
        lines.addAll(LINES);

        LogReducer reducer = reduce(lines);

        assertThat(reducer.skipped()).isEqualTo(others);
        assertThat(reducer.whole()).isEqualTo(WHOLE);
    }

    @Test
    void printsNoLeaseIdOrHash() {
        Read lease = first(logged(A, "app", WHOLE), "database/creds/app");
        Read kv = first(logged(A, "app", WHOLE), "secret/app");

        assertThat(WHOLE + " " + logged(A, "app", WHOLE))
                .doesNotContain(lease.lease().value(), kv.digest(), "hmac");
    }

    @Test
    void keepsAReadThatHasNoLeaseVersionOrDate() throws IOException {
        try (InputStream input = LogReducerTest.class.getResourceAsStream("/vault-log/unleased-read.log")) {
            VaultLog.Excerpt log = reduce(new String(input.readAllBytes(), StandardCharsets.UTF_8)
                            .lines()
                            .toList())
                    .whole();

            assertThat(log.tasks().values().stream()
                            .flatMap(task -> task.sessions().stream())
                            .flatMap(session -> session.paths().values().stream())
                            .map(Reads::latest))
                    .anyMatch(
                            read -> read.path().equals("aws/static-creds/backup") && read.kind() == Read.Kind.UNDATED);
        }
    }
}
