package io.leasewatch.e2e.demo;

import io.leasewatch.sandbox.Sandbox;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** {@code ./leasewatch demo [signal|log|bad-secret]}. */
public final class Demo {
    private static final String USAGE = """
            Usage: ./leasewatch demo [signal|log|bad-secret]
              demo              a task holds a dying database lease, and is replaced before a login fails
              demo signal       nginx takes three certificates with no restart, and a task that ignores its signal is replaced
              demo log          the first again, for a task with no hook and no label: Vault's audit log is the evidence
              demo bad-secret   a secret that fails late is stopped at the first of six services
            All run on this machine alone, and need no AWS account.""";

    private static final Map<List<String>, BiPredicate<Sandbox, PrintStream>> DEMOS = Map.of(
            List.of(),
            RestartDemo::run,
            List.of("signal"),
            SignalDemo::run,
            List.of("log"),
            RestartDemo::runFromLog,
            List.of("bad-secret"),
            BadSecretDemo::run);

    private Demo() {}

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments)));
    }

    private static int run(List<String> arguments) {
        if (arguments.equals(List.of("--help")) || arguments.equals(List.of("-h"))) {
            System.out.println(USAGE);
            return 0;
        }
        BiPredicate<Sandbox, PrintStream> demo = DEMOS.get(arguments);
        if (demo == null) {
            System.err.println(USAGE);
            return 2;
        }
        try (Sandbox sandbox = new Sandbox()) {
            return demo.test(sandbox, System.out) ? 0 : 1;
        } catch (IllegalStateException | UncheckedIOException e) {
            System.err.println("leasewatch demo: " + e.getMessage());
            return 2;
        }
    }
}
