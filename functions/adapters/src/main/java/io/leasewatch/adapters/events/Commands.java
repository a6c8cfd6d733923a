package io.leasewatch.adapters.events;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.state.Event;
import io.leasewatch.core.text.Words;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The commands in an event. Each names the stack and its Region, so that it works in a shell that has neither set. */
record Commands(@Nullable String stack, @Nullable String region) {
    /** A command that changes nothing. Absent unless the event is for a person. */
    @Nullable
    String toLookInto(Event event) {
        ServiceId service = event.service();
        if (service == null || !event.type().forPeople()) {
            return null;
        }
        if (event.type() == Event.Type.NOTICE) {
            return "leasewatch audit --summary" + where();
        }
        // An event with no task is an end, or a change that did harm. Then there may be no running task to explain.
        if (event.tasks().isEmpty()) {
            return line("history", service.toString());
        }
        return line("explain", service.standalone() ? event.tasks().get(0) : service.toString());
    }

    /** Adds the Region to a command of the AWS CLI, and the stack as well to one of ours. */
    String fix(String command) {
        return command + (command.startsWith("aws ") ? inRegion() : where());
    }

    /** Adds the stack to the commands in a hold's advice. */
    String completed(String advice) {
        return advice.replaceAll("--reason WHY|leasewatch explain [\\w:/-]+", "$0" + Matcher.quoteReplacement(where()));
    }

    /** A cluster's name may begin with a hyphen, and would then be taken for an option. */
    private String line(String command, String subject) {
        return "leasewatch " + command
                + (subject.startsWith("-")
                        ? where() + " -- " + Words.forShell(subject)
                        : " " + Words.forShell(subject) + where());
    }

    private String where() {
        return (stack == null ? "" : " --stack " + Words.forShell(stack)) + inRegion();
    }

    private String inRegion() {
        return region == null ? "" : " --region " + Words.forShell(region);
    }
}
