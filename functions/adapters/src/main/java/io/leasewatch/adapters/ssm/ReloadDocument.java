package io.leasewatch.adapters.ssm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.leasewatch.core.reload.Command;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadTarget;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ssm.model.GetCommandInvocationResponse;

/**
 * What goes into the ReloadDocument of template.yaml, and what comes out. The document keeps stdout for its verdict
 * and gives the script only stderr, so no script can pass for a missing container or a timeout.
 */
final class ReloadDocument {
    private static final Pattern VERDICT = Pattern.compile("(?m)^leasewatch: (?:exited (\\d{1,3})|([a-z-]+))$");

    /** Time for the document's own Docker calls, so that it reports an overrun before the agent ends it. */
    private static final int MARGIN_SECONDS = 30;

    private ReloadDocument() {}

    static Map<String, List<String>> parameters(ReloadTarget destination, Command command) {
        long seconds = Math.max(1, command.timeout().plusMillis(999).toSeconds());
        var parameters = new HashMap<String, List<String>>();
        parameters.put("TaskArn", List.of(destination.taskArn()));
        parameters.put("Container", List.of(destination.container()));
        parameters.put("RuntimeId", List.of(destination.runtimeId()));
        parameters.put("Seconds", List.of(Long.toString(seconds)));
        parameters.put("ExecutionTimeout", List.of(Long.toString(seconds + MARGIN_SECONDS)));
        if (command instanceof Command.Signal signal) {
            parameters.put("Signal", List.of(signal.name()));
        } else if (command instanceof Command.Script script) {
            parameters.put("Arguments", List.of(encode(script.arguments())));
        }
        return parameters;
    }

    private static String encode(List<String> arguments) {
        return arguments.stream()
                .map(argument -> Base64.getEncoder().encodeToString(argument.getBytes(UTF_8)) + ",")
                .collect(joining());
    }

    /** Empty while the invocation is still going. */
    static Optional<Outcome> outcome(GetCommandInvocationResponse invocation) {
        return switch (Objects.toString(invocation.statusAsString(), "")) {
            case "Success", "Failed", "TimedOut", "Cancelled" -> Optional.of(ended(invocation));
            default -> Optional.empty();
        };
    }

    private static Outcome ended(GetCommandInvocationResponse invocation) {
        String output = Objects.toString(invocation.standardErrorContent(), "");
        Matcher verdict = VERDICT.matcher(Objects.toString(invocation.standardOutputContent(), ""));
        if (!verdict.find()) {
            return withoutVerdict(Objects.toString(invocation.statusDetails(), ""), output);
        }
        if (verdict.group(1) != null) {
            return Outcome.exited(Integer.parseInt(verdict.group(1)), output);
        }
        return switch (verdict.group(2)) {
            case "timed-out" -> Outcome.timedOut(output);
            case "not-running" -> Outcome.neverStarted("the host runs no such container for this task");
            case "no-docker" -> Outcome.neverStarted("Docker does not answer on the host");
            case "no-tools" -> Outcome.neverStarted("the host lacks base64, grep, tail or timeout; install them");
            case "bad-arguments" -> Outcome.neverStarted("the document could not read the arguments; update the stack");
            case "stopped" -> Outcome.unknown("the container stopped meanwhile");
            default -> Outcome.unknown("the document's verdict is not one that this version knows; update the stack");
        };
    }

    private static Outcome withoutVerdict(String statusDetails, String output) {
        // The API reference spells these with spaces, and the service without.
        return switch (statusDetails.replace(" ", "")) {
            case "Undeliverable" -> Outcome.neverStarted("the host's SSM agent is offline");
            case "Terminated", "InvalidPlatform", "AccessDenied" ->
                Outcome.neverStarted("Run Command did not send it to the host (" + statusDetails + ")");
            case "ExecutionTimedOut" -> Outcome.timedOut(output);
            // Also reported when the command ran and the agent's reply was lost.
            case "DeliveryTimedOut" -> Outcome.unknown("the host's SSM agent did not answer in time");
            case "Cancelled" -> Outcome.unknown("someone cancelled the command");
            default -> Outcome.unknown("the document ended without a verdict");
        };
    }
}
