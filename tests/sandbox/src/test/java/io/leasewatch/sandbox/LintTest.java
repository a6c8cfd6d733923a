package io.leasewatch.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.process.Finished;
import java.io.File;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LintTest {
    private static final Pattern SHELL = Pattern.compile("#!\\s*\\S*/(env\\s+)?(ba|da|a)?sh\\b");

    @Test
    void everyShellScriptPassesShellCheck() {
        List<String> scripts = files(Checkout.root().toFile())
                .filter(LintTest::isShellScript)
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

    private static Stream<File> files(File directory) {
        return Stream.of(directory.listFiles())
                .filter(file -> !Set.of(".git", "target").contains(file.getName()))
                .flatMap(file -> file.isDirectory() ? files(file) : Stream.of(file));
    }

    private static boolean isShellScript(File file) {
        return SHELL.matcher(Directories.read(file.toPath())).lookingAt();
    }
}
