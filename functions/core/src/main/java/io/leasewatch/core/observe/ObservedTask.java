package io.leasewatch.core.observe;

import io.leasewatch.core.fleet.Host;
import io.leasewatch.core.fleet.Task;
import io.leasewatch.core.fleet.TaskDefinition;
import io.leasewatch.core.policy.Policy;
import io.leasewatch.core.policy.SecretPolicy;
import io.leasewatch.core.receipt.Delivery;
import io.leasewatch.core.receipt.Filing;
import io.leasewatch.core.receipt.Receipt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task with all that is stored about it. The host is looked up only where a command may have to go there. */
public record ObservedTask(
        Task task,
        TaskDefinition definition,
        Policy policy,
        Filing filing,
        List<Delivery> deliveries,
        @Nullable Host host) {
    /** The policy's secrets, and one for each of the receipt's files where the labels name none. */
    public List<SecretPolicy> secrets() {
        if (policy.everyFile().isEmpty()) {
            return policy.secrets();
        }
        List<String> files = filing instanceof Filing.Filed filed
                        && !filed.receipt().files().isEmpty()
                ? filed.receipt().files().stream().map(Receipt.File::path).toList()
                : List.of("*");
        List<SecretPolicy> secrets = new ArrayList<>(policy.secrets());
        for (SecretPolicy any : policy.everyFile()) {
            files.forEach(file ->
                    secrets.add(new SecretPolicy(any.container(), file, List.of(), file, false, null, any.options())));
        }
        return secrets;
    }
}
