package io.leasewatch.adapters.vaultlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.vaultlog.LogReducer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogFilesTest {
    private static final String ENTRY =
            "{\"type\":\"request\",\"time\":\"2026-01-01T00:00:00Z\",\"request\":{\"path\":\"%s\"}}";

    @TempDir
    Path folder;

    private final LogReducer reducer = new LogReducer("");
    private final LogFiles files = new LogFiles(reducer);

    private static String entryOf(int length) {
        return ENTRY.formatted("x".repeat(length - ENTRY.length() + 2));
    }

    private static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void readsLinesThatCrossItsBufferAndALastOneWithNoEnd(String lineEnd) throws IOException {
        files.read(Files.writeString(
                folder.resolve("audit.log"), String.join(lineEnd, Collections.nCopies(500, entryOf(1001)))));

        assertThat(reducer.entries()).isEqualTo(500);
        assertThat(reducer.skipped()).isZero();
    }

    @Test
    void skipsAndCountsALineThatIsPastTheLimit() throws IOException {
        String text = String.join(
                "\n",
                entryOf(100),
                entryOf(LogFiles.LONGEST_LINE),
                entryOf(LogFiles.LONGEST_LINE + 1),
                entryOf(LogFiles.LONGEST_LINE * 3),
                entryOf(100));

        files.read(Files.writeString(folder.resolve("audit.log"), text));

        assertThat(reducer.entries()).isEqualTo(3);
        assertThat(files.tooLong()).isEqualTo(2);
        assertThat(reducer.skipped()).isZero();
    }

    @Test
    void unpacksAFileByItsNameAndRefusesOneThatIsCutShort() throws IOException {
        byte[] packed = gzip((entryOf(100) + "\n").repeat(3));
        files.read(Files.write(folder.resolve("audit.log.1.GZ"), packed));
        Path cut = Files.write(folder.resolve("cut.gz"), Arrays.copyOf(packed, packed.length - 12));

        assertThat(reducer.entries()).isEqualTo(3);
        assertThatThrownBy(() -> files.read(cut))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("not a whole gzip file");
    }

    @Test
    void namesAFileThatIsMissingOrADirectory() {
        assertThatThrownBy(() -> files.read(Path.of("no-such.log")))
                .hasMessageContaining("there is no file \"no-such.log\"");
        assertThatThrownBy(() -> files.read(folder)).hasMessageContaining("is a directory");
    }

    @Test
    void refusesABatchThatIsNotASubscriptionsWithoutQuotingIt() throws IOException {
        String data = Base64.getEncoder().encodeToString(gzip("a-lease-id"));

        assertThatThrownBy(() -> SubscriptionBatch.read(data, reducer))
                .isInstanceOf(UserError.class)
                .hasNoCause()
                .hasMessageNotContaining("lease");
    }

    @ParameterizedTest
    @ValueSource(strings = {"aws-logs-events.json", "indented-entry.json"})
    void readsTheLogAsPeopleExportAndSaveIt(String name) throws IOException {
        String text = Files.readString(
                Path.of(System.getProperty("leasewatch.root"), "functions/core/src/test/resources/vault-log", name));
        List<byte[]> variants = List.of(
                text.getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE),
                text.getBytes(StandardCharsets.UTF_16),
                ("[" + text + "]").getBytes(StandardCharsets.UTF_8));

        for (byte[] variant : variants) {
            long before = reducer.entries();
            files.read(Files.write(folder.resolve(name), variant));
            assertThat(reducer.entries()).isEqualTo(before + 1);
        }
        assertThat(reducer.skipped()).isZero();
    }

    @Test
    void linesInUtf16GiveTheSameTasks() throws IOException {
        List<String> lines = Files.readAllLines(Path.of(
                System.getProperty("leasewatch.root"), "functions/core/src/test/resources/vault-log/audit.jsonl"));
        var asWritten = new LogReducer("");
        lines.forEach(asWritten::add);

        files.read(Files.writeString(
                folder.resolve("audit.log"), "\uFEFF" + String.join("\r\n", lines), StandardCharsets.UTF_16LE));

        assertThat(reducer.whole()).isEqualTo(asWritten.whole());
    }

    @Test
    void anExportThatWasCutOffIsRefusedWithoutQuotingIt() throws IOException {
        Path file = Files.writeString(folder.resolve("audit.json"), "{\n  \"events\": [\n    {\"message\": hunter2");

        assertThatThrownBy(() -> files.read(file))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("at line 3")
                .hasMessageNotContaining("hunter2");
    }
}
