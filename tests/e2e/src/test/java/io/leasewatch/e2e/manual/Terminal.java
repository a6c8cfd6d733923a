package io.leasewatch.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.e2e.PackagedCli;
import io.leasewatch.sandbox.Directories;
import io.leasewatch.sandbox.Sandbox;
import io.leasewatch.sandbox.Tools;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.process.Finished;
import io.leasewatch.sandbox.vault.Vault;
import java.nio.file.Path;
import java.util.List;

/** A reader's shell, logged in to AWS and to Vault. A variable that one command sets is there for the next. */
final class Terminal {
    /** The only text of a page that is replaced before it is run. */
    private static final String VAULT_ADDRESS = "https://vault.example.com:8200";

    private static final String KEEP_VARIABLES = """
            compgen -v >"$HOME/before"
            source "$VARIABLES"
            trap 'declare -p $(compgen -v | grep -vxFf "$HOME/before" | grep -v "^BASH\\|^PIPESTATUS") >>"$VARIABLES"' EXIT
            set -euo pipefail
            """;

    private final Sandbox sandbox;
    private final Vault vault;
    private final Path directory;
    private final Path home;

    /** @param directory where it starts, which is also on its {@code PATH} */
    Terminal(Sandbox sandbox, Vault vault, Path directory) {
        this.sandbox = sandbox;
        this.vault = vault;
        this.directory = directory;
        home = sandbox.processes().directory("home");
        Directories.write(home.resolve(".vault-token"), vault.rootToken());
        Directories.write(home.resolve("variables"), "");
    }

    Finished run(String command) {
        String script = KEEP_VARIABLES + command.replace(VAULT_ADDRESS, vault.address());
        return sandbox.processes()
                .launch("reader", List.of("bash", "-c", script))
                .in(directory)
                .env(sandbox.aws().environment(Caller.user("operator")))
                .env("HOME", home.toString())
                .env("VARIABLES", home.resolve("variables").toString())
                .env("PATH", directory + ":" + Tools.get().bin() + ":/usr/bin:/bin")
                .env(PackagedCli.environment(sandbox))
                .env("AWS_PAGER", "")
                .run();
    }

    /** The words that the shell would make of a command, which is not run. Bad syntax or an unset variable fails. */
    List<String> words(String command) {
        Finished printed = run("printf '%s\\n' " + command);
        assertThat(printed.exitCode()).as(command + "\n" + printed.stderr()).isZero();
        return printed.stdout().lines().toList();
    }
}
