package io.leasewatch.core.plan;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.judge.JudgedService;
import io.leasewatch.core.state.Action;
import java.util.Optional;

/** Holds a forced deployment that ECS would refuse, or could never finish. */
final class Unsupported implements Veto {
    static final String ADVICE = "restart it yourself, or set leasewatch.restart=stop";

    @Override
    public String name() {
        return "unsupported";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, Situation situation) {
        return remedy.action() == Action.REDEPLOY
                ? why(situation.judged()).flatMap(why -> hold(null, why, ADVICE))
                : Optional.empty();
    }

    static Optional<String> why(JudgedService judged) {
        if (judged.id().standalone()) {
            return Optional.of("nothing replaces a standalone task");
        }
        Service service = judged.service();
        if (service == null) {
            return Optional.empty();
        }
        if (!service.rolling()) {
            return Optional.of("CodeDeploy and external controllers take no forced deployment");
        }
        Service.Counts counts = service.counts();
        return counts.desired() > 0 && counts.floor() >= counts.ceiling()
                ? Optional.of("its minimum and maximum percent leave a deployment no room to stop or start a task")
                : Optional.empty();
    }
}
