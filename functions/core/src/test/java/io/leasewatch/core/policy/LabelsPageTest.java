package io.leasewatch.core.policy;

import static io.leasewatch.core.policy.Definitions.FILE;
import static io.leasewatch.core.policy.Definitions.app;
import static io.leasewatch.core.policy.Definitions.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.receipt.ReceiptParser;
import io.leasewatch.core.source.VaultPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds docs/reference/labels.md to the code. */
class LabelsPageTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(leasewatch\\.[\\w.-]+)` \\| (?:`([^`]+)` )?\\|");

    private static String page;
    private static final Map<String, String> DEFAULTS = new LinkedHashMap<>();

    @BeforeAll
    static void read() throws IOException {
        page = Files.readString(Path.of(System.getProperty("leasewatch.root"), "docs/reference/labels.md"));
        ROW.matcher(page).results().forEach(row -> DEFAULTS.put(row.group(1), row.group(2)));
    }

    @Test
    void listsEveryLabelAndNoOther() {
        assertThat(DEFAULTS.keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.of(Key.values())
                        .map(key -> key.label(key.needsSecret() ? "NAME" : ""))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"restart", "signal", "script"})
    void writingOutADefaultChangesNothing(String mode) {
        String[] base = {FILE, "leasewatch.secret.db.change-mode=" + mode, "leasewatch.change-script=reload"};

        DEFAULTS.forEach((label, value) -> {
            if (value != null) {
                Map<String, String> tag = Map.of(label.replace("NAME", "db"), value);
                assertThat(policy(tag, app(base))).as(label).isEqualTo(policy(base));
            }
        });
    }

    @Test
    void theModeThatItCallsTheDefaultIs() {
        assertThat(policy(FILE, "leasewatch.change-mode=" + DEFAULTS.get("leasewatch.change-mode")))
                .isEqualTo(policy(FILE));
    }

    @Test
    void statesTheLimitsThatAreEnforced() {
        assertThat(page)
                .contains(
                        "| Secrets of one container | " + ContainerLabels.MOST_SECRETS + " |",
                        "| Paths of one secret | " + Values.MOST_PATHS + " |",
                        "| A Vault path | " + VaultPath.LONGEST + " characters |",
                        "| A script | " + Values.MOST_SCRIPT_BYTES / 1024 + " KiB |",
                        "| A receipt | " + ReceiptParser.MOST_BYTES / 1024 + " KiB |",
                        "| Files in a receipt | " + ReceiptParser.MOST_FILES + " |",
                        "| Lines of a sources file | " + ReceiptParser.MOST_ORIGINS + " |");
    }
}
