package io.leasewatch.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.UserError;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConfigurationTest {
    private static Configuration with(String name, String value) {
        return Configuration.from(Map.of(name, value));
    }

    @Test
    void readsSettingsAsPeopleTypeThem() {
        Configuration typed = with("LEASEWATCH_CLUSTERS", " prod, arn:aws:ecs:us-east-1:123456789012:cluster/batch ")
                .with("LEASEWATCH_MODE", "Observe")
                .with("LEASEWATCH_EXEC", "TRUE")
                .with("LEASEWATCH_RUN_COMMAND_DOCUMENT", "");

        assertThat(typed.settings())
                .isEqualTo(new Settings(List.of("prod", "batch"), false, 5, Set.of(Route.EXEC), List.of(), null));
        assertThat(with("LEASEWATCH_CLUSTERS", "*").settings().clusters()).isEmpty();
        assertThat(with("LEASEWATCH_OWNER_TAG", " squad ").settings().ownerTag())
                .isEqualTo("squad");
    }

    @Test
    void refusesAMisspeltModeRatherThanActing() {
        assertThatThrownBy(() -> with("LEASEWATCH_MODE", "obsreve").settings())
                .isInstanceOf(UserError.class)
                .hasMessageContaining("did you mean observe");
        assertThatThrownBy(() -> with("LEASEWATCH_BUDGET", "0").settings()).hasMessageContaining("from 1 to 1000");
    }

    @Test
    void neverQuotesAnAddressOrAValue() {
        assertThatThrownBy(() -> with("VAULT_ADDR", "https://me:hunter2@vault").address("VAULT_ADDR"))
                .hasMessageContaining("VAULT_ADDR")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> with("VAULT_ADDR", "vault.example.com:8200").address("VAULT_ADDR"))
                .hasMessageContaining("https://");
        assertThat(with("VAULT_TOKEN", "hunter2").toString()).doesNotContain("hunter2");
    }
}
