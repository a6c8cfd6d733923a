package io.leasewatch.core.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerDefinitionTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            app,                          true,  false
            registry.example:5000/app,    true,  false
            app:latest,                   true,  false
            app:latest@sha256:abc,        false, false
            registry.example:5000/app:1,  false, false
            hashicorp/vault:1.20,         false, false
            example/vault-agent:1.20,     false, true
            example/vault-ui:1,           false, false
            """)
    void anImageShowsWhetherItFloatsAndWhetherItIsAnAgent(String image, boolean floats, boolean agent) {
        var container = ContainerDefinition.of("c", image, true, Map.of(), Set.of(), Map.of(), null);

        assertThat(ImageTags.isLatest(image)).isEqualTo(floats);
        assertThat(container.agent()).isEqualTo(agent);
    }
}
