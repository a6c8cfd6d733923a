package io.leasewatch.cli.account;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.adapters.Connections;
import io.leasewatch.adapters.aws.AwsErrors;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.CloudFormationException;

/** A deployed stack, as CloudFormation describes it. */
public record Stack(String name, String status, Map<String, String> parameters, Map<String, String> outputs) {
    private static final String LOG_TABLE = "LEASEWATCH_VAULT_LOG_TABLE_ARN";
    private static final String DOCUMENT = "LEASEWATCH_RUN_COMMAND_DOCUMENT";

    /** The parameters that a command follows, unless its own environment says otherwise. */
    private static final Map<String, String> VARIABLES = Map.of(
            "Clusters",
            "LEASEWATCH_CLUSTERS",
            "Budget",
            "LEASEWATCH_BUDGET",
            "IgnoreSecrets",
            "LEASEWATCH_IGNORE_SECRETS",
            "OwnerTag",
            "LEASEWATCH_OWNER_TAG",
            "EnableImageChecks",
            "LEASEWATCH_IMAGE_CHECKS",
            "EnableTargetHealth",
            "LEASEWATCH_TARGET_HEALTH",
            "VaultAuditLogGroup",
            "LEASEWATCH_VAULT_LOG_GROUP",
            "HistoryDays",
            "LEASEWATCH_HISTORY_DAYS",
            "EcsRateShare",
            "LEASEWATCH_ECS_SHARE");

    static Stack describe(Connections connections, String name) {
        var found = AwsErrors.call("cloudformation:DescribeStacks", () -> {
            try (CloudFormationClient client = connections.client(CloudFormationClient.builder())) {
                return client.describeStacks(request -> request.stackName(name))
                        .stacks()
                        .get(0);
            } catch (CloudFormationException e) {
                if (AwsErrors.code(e).equals("ValidationError")) {
                    throw new UserError("there is no stack %s in %s; check its name, the Region and the account"
                            .formatted(Words.quote(name), connections.region()));
                }
                throw e;
            }
        });
        Map<String, String> parameters = new HashMap<>();
        Map<String, String> outputs = new HashMap<>();
        found.parameters()
                .forEach(each -> parameters.put(each.parameterKey(), Objects.toString(each.parameterValue(), "")));
        found.outputs().forEach(each -> outputs.put(each.outputKey(), Objects.toString(each.outputValue(), "")));
        return new Stack(found.stackName(), found.stackStatusAsString(), parameters, outputs);
    }

    public String output(String key) {
        String value = outputs.get(key);
        if (value == null) {
            throw new UserError(
                    "the stack %s (%s) has no output %s; name a leasewatch stack that has finished deploying"
                            .formatted(name, status, key));
        }
        return value;
    }

    /** Whether it is the stack that keeps a shared table of Vault's log, and watches no task. */
    public boolean keepsOnlyVaultsLog() {
        return outputs.containsKey("VaultLogTableArn");
    }

    /** Vault's address is never taken from the stack: the operator's token goes only where the operator points it. */
    Configuration configure(Configuration given) {
        if (keepsOnlyVaultsLog()) {
            return given.with(LOG_TABLE, output("VaultLogTableArn"));
        }
        Configuration result = given.with(Account.TABLE, output("TableName"))
                .with("LEASEWATCH_ORDERS_TABLE", outputs.getOrDefault("OrdersTableName", ""));
        if (given.get(LOG_TABLE).isEmpty()) {
            result = result.with(LOG_TABLE, parameters.getOrDefault("VaultLogTableArn", ""));
        }
        for (var pair : VARIABLES.entrySet()) {
            if (given.get(pair.getValue()).isEmpty()) {
                result = result.with(pair.getValue(), parameters.getOrDefault(pair.getKey(), ""));
            }
        }
        return given.get(DOCUMENT).isPresent()
                ? result
                : result.with(DOCUMENT, outputs.getOrDefault("RunCommandDocument", ""));
    }
}
