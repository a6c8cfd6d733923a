package io.leasewatch.e2e.hook;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.Checkout;
import org.junit.jupiter.api.Test;

class HookSourcesTest extends InATask {
    @Test
    void theScriptIsItsSourcesJoined() throws Exception {
        var joined = root.resolve("joined");

        finish(start(script(Checkout.file("infra/hook/join")).redirectOutput(joined.toFile())));

        assertThat(HOOK).as("run: infra/hook/join > infra/hook/leasewatch-hook").hasSameTextualContentAs(joined);
    }
}
