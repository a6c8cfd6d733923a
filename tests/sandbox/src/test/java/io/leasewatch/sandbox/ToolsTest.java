package io.leasewatch.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolsTest {
    @TempDir
    Path directory;

    @Test
    void saysWhatToInstallWhenThereIsNoInstaller() {
        assertThatThrownBy(() -> Tools.install(
                        Checkout.file("tests/environment.yml"), directory, directory.toString(), line -> {}))
                .hasMessageContaining("Install micromamba (or mamba, or conda)");
    }

    @Test
    void pointsToTheLogOfAFailedInstallationAndTriesAgainNextTime() throws IOException {
        Path installer =
                Directories.write(directory.resolve("bin/conda"), "#!/bin/sh\necho tried >>\"$0.runs\"; exit 1\n");
        Files.setPosixFilePermissions(installer, PosixFilePermissions.fromString("rwx------"));

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> Tools.install(
                            Checkout.file("tests/environment.yml"),
                            directory,
                            installer.getParent().toString(),
                            line -> {}))
                    .hasMessageContaining("Its output is in " + directory);
        }

        assertThat(directory.resolve("bin/conda.runs")).hasContent("tried\ntried");
    }
}
