package io.leasewatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.cli.report.Format;
import io.leasewatch.cli.report.Reports;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.scan.Gap;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the manual to the code. */
class ManualTest {
    private static final Set<String> COMMON =
            Set.of("--help", "--version", "--stack", "--table", "--region", "--profile", "--account", "--assume-role");

    private static String page(String name) throws IOException {
        return Files.readString(Path.of(System.getProperty("leasewatch.root"), "docs", name));
    }

    private static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Test
    void eachCommandHasASectionThatNamesItsOptionsAndNoOthers() throws IOException {
        String page = page("reference/cli.md");
        Map<String, CommandLine> commands = new TreeMap<>(Main.commandLine().getSubcommands());
        commands.remove("help");

        assertThat(all("^### (.+)$", page)).containsExactlyInAnyOrderElementsOf(commands.keySet());
        assertThat(page).contains(COMMON);
        commands.forEach((name, command) -> {
            String section = page.split("### " + name + "\n", 2)[1].split("\n#", 2)[0];
            var documented = new TreeSet<>(all("(--[a-z-]+)", section.replaceAll("\\|-+", "")));
            var real = new TreeSet<>(command.getCommandSpec().options().stream()
                    .map(OptionSpec::longestName)
                    .toList());
            documented.removeAll(COMMON);
            real.removeAll(COMMON);
            assertThat(documented).as(name).isEqualTo(real);
        });
    }

    @Test
    void theAuditPageNamesEveryFieldAndColumn() throws IOException {
        Stream<String> fields = Stream.of(Report.class, TaskReport.class, Gap.class)
                .flatMap(type -> Stream.concat(Stream.of(type), Stream.of(type.getDeclaredClasses())))
                .filter(Class::isRecord)
                .flatMap(type -> Stream.of(type.getRecordComponents()))
                .map(RecordComponent::getName);
        String[] columns = Reports.printed(screen -> Format.CSV.write(Reports.of(), screen))
                .strip()
                .split(",");

        assertThat(all("`(\\w+)`", page("reference/audit.md")))
                .containsAll(fields.toList())
                .contains(columns);
    }
}
