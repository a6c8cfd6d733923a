package io.leasewatch.core.vaultlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogActivityTest {
    private static final Instant NOW = Instant.parse("2026-12-25T17:27:20Z");

    private static String entry(String operation, String type, String path) {
        return """
                {"type": "response", "time": "%s", "request": {"operation": "%s", "mount_type": "%s", "path": "%s"}}""".formatted(NOW, operation, type, path);
    }

    private static LogActivity of(String... lines) {
        return SampleLog.reduce(List.of(lines)).activity(NOW);
    }

    @Test
    void aRealLogShowsTheSecretsThatWereWritten() {
        LogActivity activity = SampleLog.reduce(SampleLog.lines()).activity(NOW);

        assertThat(List.of("secret/app", "secret/early", "secret/other"))
                .filteredOn(name -> activity.mayHaveWritten(name, NOW, NOW))
                .containsExactly("secret/app", "secret/early");
    }

    @ParameterizedTest
    @CsvSource({
        "update,system,sys/leases/revoke,true",
        "update,system,sys/leases/revoke-prefix/database/creds/app,true",
        "update,system,sys/revoke/database/creds/app/1,true",
        "update,token,auth/token/revoke-self,true",
        "update,token,auth/token/revoke-accessor,true",
        "delete,system,sys/mounts/database,true",
        "delete,system,sys/auth/aws,true",
        "update,system,sys/storage/raft/snapshot-force,true",
        "read,system,sys/storage/raft/snapshot,false",
        "update,token,auth/token/renew-self,false",
        "update,aws,auth/aws/login,false",
        "update,kv,secret/data/revoke,false"
    })
    void knowsWhatMayEndALease(String operation, String type, String path, boolean ends) {
        assertThat(of(entry(operation, type, path)).mayHaveRevoked(NOW, NOW)).isEqualTo(ends);
    }

    @ParameterizedTest
    @CsvSource({
        "patch,secret/data/app,secret/app",
        "delete,secret/metadata/app,secret/app",
        "update,secret/undelete/data/app,secret/data/app",
        "create,team/data/kv/data/app,team/data/kv/app"
    })
    void knowsWhichSecretAWriteIsTo(String operation, String path, String name) {
        assertThat(of(entry(operation, "kv", path)).mayHaveWritten(name, NOW, NOW))
                .isTrue();
        assertThat(of(entry("read", "kv", path)).mayHaveWritten(name, NOW, NOW)).isFalse();
    }

    @Test
    void moreWritesThanItCanNameStandForEverySecret() {
        String[] writes = IntStream.range(0, 300)
                .mapToObj(n -> entry("update", "kv", "secret/data/" + n))
                .toArray(String[]::new);
        LogActivity oneByOne =
                List.of(writes).stream().map(LogActivityTest::of).reduce(LogActivity.NONE, LogActivity::and);

        assertThat(List.of(of(writes), oneByOne)).allSatisfy(activity -> {
            assertThat(activity.written()).hasSizeLessThanOrEqualTo(LogActivity.MOST_NAMED);
            assertThat(IntStream.range(0, 300)).allMatch(n -> activity.mayHaveWritten("secret/" + n, NOW, NOW));
        });
    }

    @Test
    void aClockThatIsAheadDoesNotKeepTheLogPrompt() {
        Instant arrived = NOW.minusSeconds(3600);
        LogActivity activity = SampleLog.reduce(List.of(entry("read", "kv", "secret/data/app")))
                .activity(arrived);

        assertThat(activity.mayHaveRevoked(arrived, arrived.plus(LogActivity.PROMPT)))
                .isTrue();
    }
}
