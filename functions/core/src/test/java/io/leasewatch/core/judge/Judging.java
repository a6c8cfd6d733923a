package io.leasewatch.core.judge;

import static io.leasewatch.core.fixture.Fixtures.aService;
import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.core.compare.CredentialCheck;
import io.leasewatch.core.finding.Finding;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.SecretFixture;
import io.leasewatch.core.fixture.ServiceFixture;
import java.util.List;

/** Short ways to the verdict on a service of one task and one secret. */
final class Judging {
    private Judging() {}

    static JudgedTask taskOf(ServiceFixture service) {
        return only(service.judged().tasks());
    }

    static JudgedSecret secretOf(SecretFixture<?> secret) {
        return only(taskOf(aService().holding(secret)).secrets());
    }

    static CredentialCheck readingOf(SecretFixture<?> secret) {
        return only(secretOf(secret).checks());
    }

    static Finding findingOf(SecretFixture<?> secret) {
        return findingOf(aService().holding(secret));
    }

    static Finding findingOf(ServiceFixture service) {
        return only(taskOf(service).findings());
    }

    static List<Reason> reasonsOf(SecretFixture<?> secret) {
        return reasonsOf(aService().holding(secret));
    }

    static List<Reason> reasonsOf(ServiceFixture service) {
        return taskOf(service).findings().stream().map(Finding::reason).toList();
    }

    private static <T> T only(List<T> items) {
        assertThat(items).hasSize(1);
        return items.get(0);
    }
}
