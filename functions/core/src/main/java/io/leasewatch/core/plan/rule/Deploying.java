package io.leasewatch.core.plan.rule;

import io.leasewatch.core.fleet.Service;
import io.leasewatch.core.plan.Hold;
import io.leasewatch.core.plan.Remedy;
import io.leasewatch.core.plan.RuleInput;
import io.leasewatch.core.plan.SafetyRule;
import java.util.Optional;

/** Holds a remedy while a deployment is running, or while ECS would launch no task to replace a stopped one. */
final class Deploying implements SafetyRule {
    @Override
    public String name() {
        return "deploying";
    }

    @Override
    public Optional<Hold> check(Remedy remedy, RuleInput input) {
        Service service = input.judged().service();
        if (service != null && !service.active()) {
            return hold(null, "the service is being deleted", "nothing, as ECS is stopping its tasks");
        }
        // A deployment can be stuck for days. A reload does not disturb it, and keeps the old tasks alive meanwhile.
        if (service == null || (!remedy.replacesTasks() && remedy.due(input.now()))) {
            return Optional.empty();
        }
        if (service.halted() && remedy.replacesTasks() && !remedy.deploys()) {
            return hold(
                    null, "its last deployment failed, so ECS would start no new task", "deploy a version that starts");
        }
        String launched =
                service.primary().map(Service.Deployment::definitionArn).orElse(null);
        if (service.halted()
                && remedy.deploys()
                && !remedy.task().task().definitionArn().equals(launched)) {
            return hold(
                    null,
                    "the deployment of another revision failed, and a redeploy would try that again",
                    "roll it back, or deploy a version that starts");
        }
        return service.deploying()
                ? hold(
                        null,
                        "until the running deployment ends",
                        "if it is stuck, see why its new tasks stop, and finish it or roll it back")
                : Optional.empty();
    }
}
