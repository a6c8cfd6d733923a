package io.leasewatch.cli.leak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.leak.Reconciliation;
import io.leasewatch.core.source.LeaseId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RevocableFileTest {
    private static final Reconciliation.Live LEASE = new Reconciliation.Live(
            "database/creds/app", new LeaseId("database/creds/app/abc"), null, Instant.EPOCH, null);

    @Test
    void aFileThatOthersCouldReadIsReplacedByOneThatOnlyItsOwnerCan(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("safe.txt"), "an older list\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        RevocableFile.at(file.toString()).write(List.of(LEASE));

        assertThat(file).hasContent("database/creds/app/abc");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactly("safe.txt");
    }

    @Test
    void refusesWhatIsNoPlainFileAndWhatOneCommandCannotRevoke(@TempDir Path folder) throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("elsewhere"));
        var certificate = new Reconciliation.Live("pki/issue/web", null, "0a:01", Instant.EPOCH, null);

        for (Path path : List.of(folder, link, folder.resolve("missing/safe.txt"))) {
            assertThatThrownBy(() -> RevocableFile.at(path.toString())).hasMessageContaining("name a plain file");
        }
        assertThatThrownBy(() ->
                        RevocableFile.at(folder.resolve("safe.txt").toString()).write(List.of(LEASE, certificate)))
                .hasMessageContaining("name one mount or role");
    }
}
