package io.leasewatch.adapters.targets;

import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.fleet.Target;
import io.leasewatch.core.fleet.TargetGroup;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;

/** Reads the members of a target group, with their health. */
public final class TargetGroups {

    private final Supplier<ElasticLoadBalancingV2Client> elb;
    private final Supplier<LatticeApi> lattice;

    public TargetGroups(Supplier<ElasticLoadBalancingV2Client> elb, Supplier<LatticeApi> lattice) {
        this.elb = elb;
        this.lattice = lattice;
    }

    public List<Target> targets(TargetGroup group) {
        return group.lattice()
                ? ofLattice(group)
                : AwsErrors.call("elasticloadbalancing:DescribeTargetHealth", () -> ofElb(group));
    }

    private List<Target> ofElb(TargetGroup group) {
        return elb
                .get()
                .describeTargetHealth(request -> request.targetGroupArn(group.arn()))
                .targetHealthDescriptions()
                .stream()
                .map(each -> target(
                        each.target().id(),
                        each.target().port(),
                        each.targetHealth() == null ? null : each.targetHealth().stateAsString()))
                .toList();
    }

    private List<Target> ofLattice(TargetGroup group) {
        return lattice.get().listTargets(group.arn()).stream()
                .map(each -> target(
                        each.path("id").asText(),
                        each.path("port").asInt(),
                        each.path("status").asText()))
                .toList();
    }

    /** The two services have the same states, in different cases. */
    private static Target target(String id, @Nullable Integer port, @Nullable String state) {
        return new Target(
                id,
                Objects.requireNonNullElse(port, 0),
                switch (String.valueOf(state).toLowerCase(Locale.ROOT)) {
                    case "healthy" -> Target.Health.HEALTHY;
                    case "unhealthy", "unhealthy.draining" -> Target.Health.UNHEALTHY;
                    case "initial", "draining" -> Target.Health.PENDING;
                    default -> Target.Health.UNKNOWN;
                });
    }
}
