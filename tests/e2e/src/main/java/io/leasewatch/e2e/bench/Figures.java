package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Sandbox;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Prints figures, and judges those that have a target. Progress goes to the other stream. */
final class Figures {
    private final PrintStream out;
    private final PrintStream progress;
    private final boolean profiling;
    private final @Nullable Build other;
    private int met;
    private int missed;

    Figures(PrintStream out, PrintStream progress, boolean profiling, @Nullable Build other) {
        this.other = other;
        this.out = out;
        this.progress = progress;
        this.profiling = profiling;
    }

    boolean profiling() {
        return profiling;
    }

    /** The build to measure beside this one, if one was named. */
    Optional<Build> other() {
        return Optional.ofNullable(other);
    }

    List<Build> builds() {
        return other == null ? List.of(Build.current()) : List.of(other, Build.current());
    }

    /** Measures one build after the other. The other build gets a sandbox of its own, so that both start from an empty Vault. */
    void inTurn(Sandbox sandbox, BiConsumer<Sandbox, Build> measure) {
        other().ifPresent(build -> {
            try (Sandbox own = new Sandbox()) {
                measure.accept(own, build);
            }
        });
        measure.accept(sandbox, Build.current());
    }

    void progress(String what) {
        progress.println("  ... " + what);
    }

    void note(String format, Object... values) {
        out.println("          " + String.format(Locale.ROOT, format, values));
    }

    void atMost(String what, double value, double limit, String unit) {
        judge(value <= limit, what + ": " + amount(value, unit), "at most " + amount(limit, unit));
    }

    /** Another build's figure is only printed. */
    void atMost(Build build, String what, double value, double limit, String unit) {
        if (build.isCurrent()) {
            atMost(what, value, limit, unit);
        } else {
            note("%s, %s: %s", build, what, amount(value, unit));
        }
    }

    void atLeast(String what, double value, double limit, String unit) {
        judge(value >= limit, what + ": " + amount(value, unit), "at least " + amount(limit, unit));
    }

    /** Another build's figure is only printed. */
    void atLeast(Build build, String what, double value, double limit, String unit) {
        if (build.isCurrent()) {
            atLeast(what, value, limit, unit);
        } else {
            note("%s, %s: %s", build, what, amount(value, unit));
        }
    }

    void judge(boolean holds, String figure, String target) {
        met += holds ? 1 : 0;
        missed += holds ? 0 : 1;
        out.printf("  %-6s  %s (target: %s)%n", holds ? "met" : "MISSED", figure, target);
    }

    String tally() {
        return met + " met, " + missed + " missed";
    }

    private static String amount(double value, String unit) {
        return (String.format(Locale.ROOT, "%,.2f", value).replaceFirst("\\.00$", "") + " " + unit).strip();
    }
}
