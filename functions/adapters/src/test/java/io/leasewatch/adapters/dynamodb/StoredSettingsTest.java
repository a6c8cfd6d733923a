package io.leasewatch.adapters.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.state.StackState;
import io.leasewatch.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoredSettingsTest {
    @Test
    void theStacksSettingsAreReadBackWhole() {
        var settings = new Settings(List.of("prod"), true, 3, Set.of(Route.EXEC), List.of("DD_*"), "squad");
        var dynamo = new SampleTable(Json.MAPPER.createArrayNode());
        new DynamoStore(new Table(dynamo, "table")).remember(StackState.BLANK.swept(Instant.EPOCH, settings));

        var reread = new DynamoStore(new Table(new SampleTable(Json.MAPPER.valueToTree(dynamo.written)), "table"));

        assertThat(reread.memory().deployed()).isEqualTo(settings);
    }
}
