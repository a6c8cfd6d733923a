package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rows of {@link Sizes} that read only files: the commands for setting up, and the hook's. */
final class SizedFiles {
    private static final String TEMPLATE = """
            template {
              destination = "/secrets/%1$d.env"
              contents = <<EOT
            {{ with secret "secret/data/app-%1$d" }}
            %2$s{{ end }}
            EOT
            }
            """;

    private final Sandbox sandbox;
    private final Sizes sizes;
    private final Path directory;

    private SizedFiles(Sandbox sandbox, Sizes sizes) {
        this.sandbox = sandbox;
        this.sizes = sizes;
        directory = sandbox.processes().directory("files");
    }

    static void measure(Sandbox sandbox, Sizes sizes, boolean large) {
        var files = new SizedFiles(sandbox, sizes);
        int secrets = large ? 50 : 1;
        files.setUp(secrets, large ? 500 : 1);
        files.hook(secrets, large ? 300 : 3);
    }

    private void setUp(int secrets, int definitions) {
        String definition = Directories.read(Checkout.file("infra/examples/task-definition.json"));
        IntStream.range(0, definitions).forEach(i -> Directories.write(directory.resolve(i + ".json"), definition));
        time("lint", "\"$CLI\" lint *.json", "exit 0");

        String keys = repeat(30, "KEY_%1$d={{ .Data.data.key_%1$d }}\n"::formatted);
        Directories.write(directory.resolve("agent.hcl"), repeat(secrets, i -> TEMPLATE.formatted(i, keys)));
        time("adopt", "\"$CLI\" adopt agent.hcl", "/secrets/" + (secrets - 1) + ".env.sources");

        time(
                "onboard",
                "\"$CLI\" onboard \"$EXAMPLES/before/jvm.json\" --hook-image example/leasewatch-hook:1"
                        + " --queue-url https://sqs.us-east-1.amazonaws.com/123456789012/receipts"
                        + repeat(secrets, " --secret s%1$d=secret/data/app-%1$d"::formatted),
                "leasewatch.secret.s" + (secrets - 1));
        time("completion", "\"$CLI\" completion", "complete -F");
    }

    /** The reporter has no queue, and so sends nothing. */
    private void hook(int files, int variables) {
        Path secrets = Directories.make(directory.resolve("secrets"));
        for (int i = 0; i < files; i++) {
            Directories.write(
                    secrets.resolve(i + ".env"), repeat(variables, "KEY_%1$d=\"not a real value %1$d\"\n"::formatted));
        }
        time(
                "hook report, until it is healthy",
                "{ \"$HOOK\" report & until [ -f state/ready ]; do sleep 0.2; done; kill $!; wait $!; }",
                "exit 0");
        time("hook health", "\"$HOOK\" health", "exit 0");
        time("hook exec", "\"$HOOK\" exec --env-file \"$PWD/secrets/0.env\" -- env", "KEY_" + (variables - 1) + "=");
        time("hook loaded", "\"$HOOK\" loaded -- true", "exit 0");
    }

    private void time(String name, String command, String expected) {
        Map<String, String> environment = Map.of(
                "HERE", directory.toString(),
                "EXAMPLES", Checkout.file("infra/examples").toString(),
                "HOOK", Checkout.file("infra/hook/leasewatch-hook").toString(),
                "LEASEWATCH_FILES", directory.resolve("secrets").toString(),
                "LEASEWATCH_STATE", directory.resolve("state").toString(),
                "LEASEWATCH_CONTAINER", "app");
        sizes.add(name, Timing.of(sandbox, "cd \"$HERE\"; ", command, environment), expected);
    }

    private static String repeat(int times, IntFunction<String> text) {
        return IntStream.range(0, times).mapToObj(text).collect(Collectors.joining());
    }
}
