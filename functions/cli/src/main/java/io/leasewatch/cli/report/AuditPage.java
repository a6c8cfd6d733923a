package io.leasewatch.cli.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.samskivert.mustache.Mustache;
import io.leasewatch.cli.resource.Resources;
import io.leasewatch.cli.terminal.OptIn;
import io.leasewatch.cli.terminal.Text;
import io.leasewatch.core.audit.Coverage;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.text.Json;
import io.leasewatch.core.text.Times;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One page that needs no other file. The report goes in as JSON and the page's script draws only what is in view,
 * always as text. Its content security policy lets nothing else run or load.
 */
final class AuditPage {
    private static final List<String> SCRIPTS =
            List.of("audit-elements.js", "audit-timeline.js", "audit-rows.js", "audit.js");

    /** A count of tasks, and the filter that lists them. */
    record Tile(String value, String tone, int count, String words, String meaning) {
        static Tile of(String value, String tone, long count, String state, String meaning) {
            return new Tile(value, tone, (int) count, (count == 1 ? "task " : "tasks ") + state, meaning);
        }
    }

    private AuditPage() {}

    static void write(Report report, PrintWriter out) {
        String style = resource("page.css") + resource("audit.css");
        String script = SCRIPTS.stream().map(AuditPage::resource).collect(Collectors.joining("\n"));
        Names names = Names.in(report);
        Optional<String> observing = NextStep.observing(report);
        String mode = report.mode();
        Map<String, Object> model = new HashMap<>();
        model.put("at", Times.format(report.generatedAt()));
        model.put("where", Text.clean(names.read()));
        model.put(
                "mode",
                mode != null
                        ? mode + " mode"
                        : observing.isPresent() ? "partly in observe mode" : "stack's mode not known");
        model.put("modeTone", observing.isPresent() ? "unknown" : mode == null ? "unstated" : "fresh");
        model.put("observing", observing.map(Text::clean).orElse(""));
        model.put("gaps", report.gaps().stream().map(names::of).map(Text::clean).toList());
        model.put("tiles", tiles(report));
        model.put("coverage", List.of(Depths.tasks(report.coverage()), Depths.secrets(report.coverage())));
        CommonWarnings common = CommonWarnings.of(report);
        model.put(
                "notes",
                Stream.concat(LogCoverageLines.of(report).stream(), common.lines().stream())
                        .map(Text::clean)
                        .collect(Collectors.joining("\n")));
        model.put("style", style);
        model.put("script", script);
        model.put(
                "policy",
                "default-src 'none'; base-uri 'none'; style-src %s; script-src %s"
                        .formatted(hash(style), hash(script)));
        model.put(
                "report",
                data(Map.of(
                        "report",
                        report,
                        "next",
                        report.tasks().stream()
                                .map(task -> NextStep.of(task, report.generatedAt()))
                                .toList(),
                        "urgent",
                        Need.now(report),
                        "coming",
                        Need.coming(report),
                        "commonWarnings",
                        common.texts(),
                        "tag",
                        OptIn.TAG)));
        Mustache.compiler()
                .emptyStringIsFalse(true)
                .compile(resource("audit.html"))
                .execute(model, out);
    }

    private static List<Tile> tiles(Report report) {
        Report.Summary summary = report.summary();
        Coverage coverage = report.coverage();
        long vaultUsers =
                report.unwatched().stream().filter(Report.Unwatched::usesVault).count();
        return List.of(
                Tile.of(
                        "at-risk",
                        summary.atRisk() > 0 ? "stale urgent" : "stale",
                        summary.atRisk(),
                        "at risk",
                        "need a person"),
                Tile.of("stale", "stale", summary.stale(), "stale", "have an old secret"),
                Tile.of("unknown", "unknown", summary.unknown(), "unknown", "could not be checked"),
                Tile.of("fresh", "fresh", summary.fresh(), "fresh", "passed their checks"),
                Tile.of(
                        "not-checked",
                        "unstated",
                        coverage.unwatched() - coverage.auditedOnly(),
                        "not checked",
                        "have not opted in"),
                Tile.of("unwatched", "unknown", vaultUsers, "to tag", "seem to use Vault"));
    }

    /** With no {@code <} in it, nothing can end the element that holds it. */
    private static String data(Object content) {
        try {
            return Json.MAPPER
                    .writer()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .writeValueAsString(content)
                    .replace("<", "\\u003c");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String resource(String name) {
        return Resources.text(AuditPage.class, name);
    }
}
