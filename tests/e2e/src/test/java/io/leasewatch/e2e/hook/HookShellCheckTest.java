package io.leasewatch.e2e.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HookShellCheckTest {
    @ParameterizedTest
    @ValueSource(strings = {"infra/hook/leasewatch-hook", "infra/examples/reload-nginx.sh"})
    void isCleanPosixShell(String script) throws Exception {
        var shellcheck = Tools.get().program("shellcheck").toString();
        var check = new ProcessBuilder(
                        shellcheck, "--shell=sh", Checkout.file(script).toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(check.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(check.waitFor()).isZero();
    }
}
