package io.leasewatch.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.leasewatch.sandbox.aws.Account;
import io.leasewatch.sandbox.aws.Caller;
import io.leasewatch.sandbox.aws.Reply;
import io.leasewatch.sandbox.process.Http;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacesTest {
    private static final String OTHER = "210987654321";

    private final Sandbox sandbox = Sandbox.shared();

    @Test
    void oneAddressServesEachAccountAndRegionItsOwnClusters() {
        Sandbox other = sandbox.in(OTHER, "eu-west-1");
        other.ecs().cluster("theirs");
        sandbox.in(Account.ID, "eu-west-1").ecs().cluster("ours");
        Caller session = other.aws().identities().assume("reader", "test");

        assertThat(session.arn()).contains(OTHER);
        assertThat(clusters(session.accessKey(), "eu-west-1"))
                .contains("eu-west-1:" + OTHER + ":cluster/theirs")
                .doesNotContain("ours");
        assertThat(clusters("operator", "eu-west-1")).contains("ours").doesNotContain("theirs");
        assertThat(clusters("operator", Account.REGION)).doesNotContain("cluster/ours", "theirs");
    }

    @Test
    void aRoleCanBeAssumedOnlyInAnAccountThatHasIt() {
        sandbox.in(OTHER, "eu-west-1").aws().identities().roleId("theirs-alone");

        assertThat(assume("arn:aws:iam::" + OTHER + ":role/theirs-alone").element("Arn"))
                .isEqualTo("arn:aws:sts::" + OTHER + ":assumed-role/theirs-alone/test");
        assertThat(assume(Account.roleArn("theirs-alone")).body()).contains("AccessDenied");
    }

    private Reply assume(String arn) {
        return sandbox.aws()
                .call(
                        Caller.user("operator"),
                        "sts:AssumeRole",
                        Json.object("RoleArn", arn, "RoleSessionName", "test"));
    }

    private String clusters(String key, String region) {
        Map<String, String> headers = Map.of(
                "authorization",
                "AWS4-HMAC-SHA256 Credential=%s/20260101/%s/ecs/aws4_request".formatted(key, region),
                "x-amz-target",
                "AmazonEC2ContainerServiceV20141113.ListClusters");
        return Http.send(Http.client().build(), "POST", sandbox.aws().url(), headers, "{}")
                .body();
    }
}
