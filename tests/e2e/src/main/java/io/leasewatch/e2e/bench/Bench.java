package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Sandbox;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** {@code ./leasewatch bench [--profile] [--against DIR] [PART...]}. It exits 0 once all is measured, whether or not the targets were met. */
public final class Bench {
    private record Part(String name, int minutes, String about, BiConsumer<Sandbox, Figures> measure) {}

    private static final List<Part> PARTS = List.of(
            new Part("cold", 1, "cold start to first result, beside a bare handler", ColdStart::measure),
            new Part(
                    "load",
                    7,
                    "calls to Vault and ECS, and bytes of Vault's audit log, for 10,000 tasks",
                    Load::measure),
            new Part("sweep", 3, "the wall time of a sweep of 10,000 tasks", FullSweep::measure),
            new Part("backlog", 1, "300 revoked services at the default budget, on virtual time", Backlog::measure),
            new Part("scale", 11, "time and memory at 1,000, 10,000 and 100,000 tasks", Scale::measure),
            new Part("sizes", 4, "each command and function, on a small input and a large one", Sizes::measure),
            new Part("places", 1, "one audit of 12 accounts and Regions, beside one", ManyPlaces::measure),
            new Part("bill", 10, "the monthly bill for 100, 1,000 and 10,000 tasks", Bill::measure),
            new Part("log", 6, "1 GB and 10 GB of Vault's audit log, beside jq", LogScale::measure),
            new Part("react", 6, "a revoked lease to the restart; a rendered file to the signal", Reaction::measure),
            new Part(
                    "orders",
                    13,
                    "a KV v2 write to the reloaded app or the restart, beside Nomad",
                    OrderedReloads::measure),
            new Part("idle", 5, "an idle reporter's CPU, and the bill for its polling", IdleReporter::measure),
            new Part("late", 6, "the same in a stack that gets Vault's log 3 s late", Reaction::measureWithLateLog),
            new Part(
                    "tuned",
                    7,
                    "100 tasks on one secret, with Nomad and Vault Agent tuned to 10 s",
                    TunedPeers::measure),
            new Part(
                    "peers",
                    12,
                    "a KV v2 write to the action, with Nomad and Vault Agent at their defaults",
                    DefaultPeers::measure),
            new Part(
                    "peers-log",
                    5,
                    "with peers: equal and real writes, in a stack that gets Vault's log",
                    LoggedWrites::measure));

    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments), System.out, System.err));
    }

    static int run(List<String> arguments, PrintStream out, PrintStream err) {
        if (arguments.contains("--help") || arguments.contains("-h")) {
            out.print(usage());
            return 0;
        }
        List<Part> chosen = new ArrayList<>();
        Build other = null;
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String name = rest.next();
            if (name.equals("--against")) {
                Path root = rest.hasNext() ? Path.of(rest.next()) : null;
                if (root == null || !Files.isRegularFile(root.resolve(Build.JAR))) {
                    err.println("--against needs another checkout, with " + Build.JAR + "; run `mvn package` there.");
                    return 2;
                }
                other = Build.other(root);
                continue;
            }
            List<Part> named = PARTS.stream()
                    .filter(each -> each.name().equals(name) || each.name().startsWith(name + "-"))
                    .toList();
            chosen.addAll(named);
            if (named.isEmpty() && !name.equals("--profile")) {
                err.print("There is no benchmark named " + name + ".\n" + usage());
                return 2;
            }
        }
        var figures = new Figures(out, err, arguments.contains("--profile"), other);
        out.println(Machine.describe());
        figures.other().ifPresent(build -> out.println("The other build is " + build.root()));
        int status = 0;
        for (Part part : chosen.isEmpty() ? PARTS : chosen) {
            out.printf("%n%s: %s%n", part.name(), part.about());
            Instant start = Instant.now();
            double load = Machine.load();
            try (Sandbox sandbox = new Sandbox()) {
                part.measure().accept(sandbox, figures);
            } catch (RuntimeException e) {
                out.println("  NOT MEASURED: " + e.getMessage());
                e.printStackTrace(err);
                status = 1;
            }
            figures.note(
                    "(took %.0f s; load average %.1f before, %.1f after)",
                    Samples.between(start, Instant.now()), load, Machine.load());
        }
        out.printf("%n%s%n", figures.tally());
        return status;
    }

    private static String usage() {
        return "Usage: leasewatch bench [--profile] [--against DIR] [PART...]\nWith no part, it runs them all.\n\n"
                + PARTS.stream()
                        .map(part -> "  %-9s %2d min  %s\n".formatted(part.name(), part.minutes(), part.about()))
                        .collect(Collectors.joining())
                + "\n  --profile        in cold and sweep, also show where the function spends its time\n"
                + "  --against DIR    in load, sweep, backlog, scale, bill, log, react, idle, late, tuned and peers, also measure the build in that checkout\n";
    }
}
