package io.leasewatch.cli.vaultlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.cli.terminal.Terminal;
import io.leasewatch.core.UserError;
import io.leasewatch.core.vaultlog.LogReducer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class VaultLogOptionsTest {
    private static final String SAMPLE =
            System.getProperty("leasewatch.root") + "/functions/core/src/test/resources/vault-log/audit.jsonl";

    @TempDir
    Path folder;

    private final StringWriter printed = new StringWriter();

    private LogReducer read(String... arguments) {
        var writer = new PrintWriter(printed);
        return CommandLine.populateCommand(new VaultLogOptions(), arguments)
                .read(new Connections(Configuration.from(Map.of())), Terminal.of(writer, writer, Map.of()));
    }

    private String prose() throws IOException {
        return Files.writeString(folder.resolve("server.log"), "core: vault is unsealed\nlease_id=a-lease\n")
                .toString();
    }

    @Test
    void readsEachFileAndCountsWhatItSkips() throws IOException {
        LogReducer log = read("--vault-log", SAMPLE, "--vault-log", prose());

        assertThat(log.whole().tasks()).hasSize(4);
        assertThat(printed.toString())
                .contains("68 entries from 2026-12-25", "skipped 2 lines that are not entries", "has no entry")
                .doesNotContain("a-lease");
    }

    @Test
    void aLogOfRequestsAloneIsAnErrorThatAsksForTheResponses() throws IOException {
        Path requests = Files.write(
                folder.resolve("requests.log"),
                Files.readAllLines(Path.of(SAMPLE)).stream()
                        .filter(line -> line.contains("\"type\":\"request\""))
                        .toList());

        assertThatThrownBy(() -> read("--vault-log", requests.toString()))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("has requests and no responses");
    }

    @Test
    void aLogWithNoEntryIsAnErrorThatSaysWhatWasExpectedAndQuotesNothing() {
        assertThatThrownBy(() -> read("--vault-log", prose()))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("expected JSON objects")
                .hasMessageNotContaining("a-lease");
    }

    @Test
    void refusesAnEmptyNameAndALimitWithNoGroup() {
        assertThatThrownBy(() -> read("--vault-log=")).hasMessageContaining("is empty");
        assertThatThrownBy(() -> read("--vault-log", SAMPLE, "--vault-log-since", "1d"))
                .hasMessageContaining("add --vault-log-group");
    }
}
