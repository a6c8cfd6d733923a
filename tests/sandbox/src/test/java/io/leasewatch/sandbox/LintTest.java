package io.leasewatch.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.process.Finished;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LintTest {
    private static final Pattern SHELL = Pattern.compile("#!\\s*\\S*/(env\\s+)?(ba|da|a)?sh\\b");

    @Test
    void everyShellScriptPassesShellCheck() {
        List<String> scripts = files(Checkout.root().toFile())
                .filter(LintTest::isShellScript)
                // The hook's parts share their variables, so they are checked as the script that they are joined into.
                .filter(file -> !file.toPath().startsWith(Checkout.file("infra/hook/src")))
                .map(File::toString)
                .toList();

        Finished check = Sandbox.shared()
                .processes()
                .tool("shellcheck", scripts.toArray(String[]::new))
                .in(Checkout.root())
                .run();

        assertThat(scripts).contains(Checkout.file("infra/hook/leasewatch-hook").toString());
        assertThat(check.exitCode()).as(check.stdout() + check.stderr()).isZero();
    }

    @Test
    void theTemplatePassesCfnLint() {
        Finished check = cfnLint(Checkout.file("template.yaml"));

        assertThat(check.exitCode()).as(check.stdout() + check.stderr()).isZero();
    }

    @Test
    void theReadOnlyRolesTemplatePassesCfnLint() {
        Finished check = cfnLint(Checkout.file("infra/stacks/reader-role.yaml"));

        assertThat(check.exitCode()).as(check.stdout() + check.stderr()).isZero();
    }

    @Test
    void cfnLintCatchesAWrongRuntime(@TempDir Path directory) throws IOException {
        String template = Files.readString(Checkout.file("template.yaml")).replace("java25", "java99");

        Finished check = cfnLint(Files.writeString(directory.resolve("template.yaml"), template));

        assertThat(check.stdout()).contains("java99");
    }

    /** By the entry point that the package declares, since the launcher in conda-forge's build names a missing module. */
    private static Finished cfnLint(Path template) {
        String main = "import sys; from cfnlint.runner import main; sys.exit(main())";
        return Sandbox.shared()
                .processes()
                .tool("python", "-c", main, "--", template.toString())
                .run();
    }

    private static Stream<File> files(File directory) {
        return Stream.of(directory.listFiles())
                .filter(file -> !Set.of(".git", "target").contains(file.getName()))
                .flatMap(file -> file.isDirectory() ? files(file) : Stream.of(file));
    }

    private static boolean isShellScript(File file) {
        return SHELL.matcher(Directories.read(file.toPath())).lookingAt();
    }
}
