package io.leasewatch.core.plan;

import static io.leasewatch.core.fixture.Fixtures.NOW;
import static io.leasewatch.core.fixture.Fixtures.aService;
import static io.leasewatch.core.fixture.Fixtures.ago;

import io.leasewatch.core.alert.Risks;
import io.leasewatch.core.finding.Reason;
import io.leasewatch.core.fixture.ServiceFixture;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.policy.Options;
import io.leasewatch.core.policy.Settings;
import io.leasewatch.core.reload.Route;
import io.leasewatch.core.rollout.Waves;
import io.leasewatch.core.state.Action;
import io.leasewatch.core.state.Restarts;
import io.leasewatch.core.state.ServiceState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Plans that are put together by hand, for tests of what follows from one. */
final class Plans {
    static final Settings SETTINGS = new Settings(List.of(), true, 5, Set.of(Route.EXEC), List.of(), null);
    static final ServiceState NOTHING = ServiceState.empty(aService().id());

    private Plans() {}

    static Decision held(SafetyRule.Kind kind, Instant until) {
        return new Decision(Action.REDEPLOY, new Hold("a-veto", until, "a reason", "some advice", kind, null));
    }

    /** Each stale task gets the same decision. Without a hold, its remedy is approved. */
    static ServicePlan plan(ServiceFixture service, ServiceState state, Decision decision) {
        JudgedService judged = service.judged();
        List<Remedy> approved = judged.staleTasks().stream()
                .filter(task -> decision.hold() == null && decision.action() != Action.NONE)
                .map(task -> new Remedy(task, decision.action(), task.secrets(), List.of()))
                .toList();
        var reviewed = new ReviewedService(judged, state, Facts.NONE);
        return new ServicePlan(
                RuleInput.of(reviewed, List.of(), OtherServices.NONE, new RuleInput.Orders(SETTINGS, List.of(), NOW)),
                judged.staleTasks().stream()
                        .collect(Collectors.toMap(task -> task.task().arn(), task -> decision)),
                approved,
                false,
                ServicePlan.changesOf(reviewed, approved, Waves.NONE));
    }

    /** The state with the risk that the plan leaves. */
    static ServiceState recorded(ServiceFixture service, ServiceState state, Decision decision) {
        return Risks.after(plan(service, state, decision), state, NOW).recorded(SETTINGS);
    }

    static ServiceState.OpenFinding open(String secret, Reason reason, Duration since) {
        return new ServiceState.OpenFinding(secret, reason, ago(since));
    }

    static ServiceState overItsCap() {
        return NOTHING.withRestarts(
                Restarts.NONE.withRounds(Collections.nCopies(Options.DEFAULT_MAX_RESTARTS + 1, NOW)));
    }
}
