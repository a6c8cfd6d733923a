package io.leasewatch.adapters.injected;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.source.Answer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.services.ssm.model.DescribeParametersRequest;
import software.amazon.awssdk.services.ssm.model.DescribeParametersResponse;
import software.amazon.awssdk.services.ssm.model.ParameterMetadata;

class ParametersTest {
    private final LargeAccount account = new LargeAccount();
    private final Parameters parameters = new Parameters(region -> account);

    @Test
    void readsPastEmptyPagesAndNoFurtherThanItsParameter() {
        assertThat(parameters.ask(named("/app/key"))).isInstanceOf(Answer.Current.class);
        assertThat(account.calls).isEqualTo(3);
    }

    @Test
    void callsAParameterAbsentOnlyAfterTheLastPage() {
        assertThat(parameters.ask(named("/app/other"))).isInstanceOf(Answer.Absent.class);
        assertThat(account.calls).isEqualTo(LargeAccount.PAGES);
    }

    @Test
    void doesNotAskAgainInTheSameSweepAfterAFailure() {
        account.down = true;

        assertThat(List.of("/app/key", "/app/other"))
                .allSatisfy(name ->
                        assertThatThrownBy(() -> parameters.ask(named(name))).isInstanceOf(Unavailable.class));
        assertThat(account.calls).isOne();
    }

    private static Parameters.Reference named(String name) {
        return new Parameters.Reference("us-east-1", name, null, "");
    }

    /** As the API model allows, it filters each page after cutting it, so that most are empty. */
    private static final class LargeAccount implements SsmClient {
        static final int PAGES = 40;
        int calls;
        boolean down;

        @Override
        public DescribeParametersResponse describeParameters(DescribeParametersRequest request) {
            calls++;
            if (down) {
                throw SdkClientException.create("no reply");
            }
            int page = request.nextToken() == null ? 1 : Integer.parseInt(request.nextToken());
            boolean hit =
                    page == 3 && request.parameterFilters().get(0).values().contains("/app/key");
            var key = ParameterMetadata.builder()
                    .name("/app/key")
                    .version(1L)
                    .lastModifiedDate(Instant.EPOCH)
                    .build();
            return DescribeParametersResponse.builder()
                    .parameters(hit ? List.of(key) : List.of())
                    .nextToken(page < PAGES ? String.valueOf(page + 1) : null)
                    .build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }
}
