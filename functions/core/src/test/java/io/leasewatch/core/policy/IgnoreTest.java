package io.leasewatch.core.policy;

import static io.leasewatch.core.policy.Definitions.FILE;
import static io.leasewatch.core.policy.Definitions.REPORTER;
import static io.leasewatch.core.policy.Definitions.app;
import static io.leasewatch.core.policy.Definitions.container;
import static io.leasewatch.core.policy.Definitions.pairs;
import static io.leasewatch.core.policy.Definitions.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.fleet.ContainerDefinition;
import io.leasewatch.core.fleet.TaskDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IgnoreTest {
    private static final String KEY = "arn:aws:secretsmanager:us-east-1:123456789012:secret:monitoring/dd-AbCdEf";

    private static ContainerDefinition metrics(String... labels) {
        return container("metrics", Map.of("DD_API_KEY", KEY), labels);
    }

    private static List<String> watched(Policy policy) {
        assertThat(policy.problems()).isEmpty();
        return policy.secrets().stream().map(SecretPolicy::name).toList();
    }

    private static Policy underStack(String pattern, ContainerDefinition sidecar) {
        return Labels.parse(
                new TaskDefinition("app:1", null, false, List.of(app(FILE), sidecar), Set.of()),
                Map.of(),
                List.of(pattern));
    }

    @ParameterizedTest
    @ValueSource(strings = {"leasewatch.ignore=true", "leasewatch.secret.DD_API_KEY.ignore=Yes"})
    void aLabelOnASidecarLeavesItsSecretOutAndOptsNothingIn(String label) {
        Policy policy = policy(Map.of(), app(FILE), metrics(label), REPORTER);

        assertThat(watched(policy)).containsExactly("db");
        assertThat(policy.everyFile()).isEmpty();
        assertThat(policy.ignored()).extracting(SecretPolicy::valueFrom).containsExactly(KEY);
        assertThat(policy(Map.of(), app(), metrics(label), REPORTER).optedIn()).isFalse();
    }

    @Test
    void aTagReachesTheSidecarThatHasTheSecret() {
        Map<String, String> tag = pairs("leasewatch.secret.DD_API_KEY.ignore=true");

        assertThat(watched(policy(tag, app(FILE), metrics()))).containsExactly("db");
        assertThat(policy(tag, app(), metrics(), REPORTER).optedIn()).isFalse();
    }

    @Test
    void theGeneralTagCoversTheServiceOrTheContainerThatATagNames() {
        assertThat(policy(pairs("leasewatch.ignore=true"), app(FILE), metrics()).optedIn())
                .isFalse();
        assertThat(watched(
                        policy(pairs("leasewatch.ignore=true", "leasewatch.container=metrics"), app(FILE), metrics())))
                .containsExactly("db");
    }

    @Test
    void aTagThatOptsInGoesToTheAppAndNotToAnIgnoredSidecar() {
        Policy policy =
                policy(pairs("leasewatch.secret.db.vault=secret/app"), metrics("leasewatch.ignore=true"), app());

        assertThat(policy.secrets()).extracting(SecretPolicy::container).containsExactly("app");
    }

    @Test
    void ignoringOneFileKeepsTheWatchOnTheOthers() {
        Policy policy = policy(
                pairs(FILE, "leasewatch.secret.db.ignore=true"), app("leasewatch.change-mode=restart"), REPORTER);

        assertThat(policy.everyFile()).hasSize(1);
        assertThat(policy.ignoresFile("/secrets/db.env")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"DD_API_KEY", "dd_*", "*:secret:monitoring/*", KEY})
    void theStackIgnoresByNameOrSourceUnlessALabelSaysOtherwise(String pattern) {
        assertThat(watched(underStack(pattern, metrics()))).containsExactly("db");
        assertThat(watched(underStack(pattern, metrics("leasewatch.ignore=false"))))
                .containsExactly("db", "DD_API_KEY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DD", "DD.API.KEY", "db"})
    void theStacksPatternMustMatchTheWholeOfAnInjectedSecret(String pattern) {
        assertThat(watched(underStack(pattern, metrics()))).containsExactly("db", "DD_API_KEY");
    }

    @Test
    void aValueThatIsNotAFlagIsAProblem() {
        assertThat(policy(FILE, "leasewatch.ignore=ture").problems())
                .singleElement()
                .asString()
                .endsWith("did you mean true?");
    }
}
