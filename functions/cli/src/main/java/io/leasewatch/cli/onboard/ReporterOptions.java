package io.leasewatch.cli.onboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.task.Container;
import io.leasewatch.cli.task.Hook;
import io.leasewatch.cli.task.Mount;
import io.leasewatch.cli.task.ReceiptQueue;
import io.leasewatch.cli.task.TaskDocument;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Adds the reporter to a task, or brings the one that is there up to date. */
final class ReporterOptions {
    private static final String STATE_VOLUME = "leasewatch-state";

    @Option(
            names = "--queue-url",
            paramLabel = "URL",
            defaultValue = "${env:LEASEWATCH_QUEUE_URL}",
            description =
                    "The queue that the reporter sends to, which is the stack's ReceiptQueueUrl output. Default: LEASEWATCH_QUEUE_URL.")
    private @Nullable String queueUrl;

    @Option(
            names = "--hook-image",
            paramLabel = "IMAGE",
            defaultValue = "${env:LEASEWATCH_HOOK_IMAGE}",
            description = "The reporter's image, which you build from infra/hook. Default: LEASEWATCH_HOOK_IMAGE.")
    private @Nullable String image;

    @Option(
            names = "--region",
            paramLabel = "REGION",
            defaultValue = "${env:AWS_REGION}",
            description = "The queue's Region, if its URL does not show it. Default: AWS_REGION.")
    private @Nullable String region;

    Container findOrAdd(TaskDocument task, Container app) {
        Container reporter = task.reporters().stream().findFirst().orElseGet(() -> add(task, app));
        if (image != null) {
            reporter.json().put("image", image.strip());
        }
        if (queueUrl != null) {
            reporter.setVariable(Hook.QUEUE_URL, queueUrl.strip());
        }
        if (queue(reporter).region().isEmpty()
                && reporter.variable("AWS_REGION").isEmpty()) {
            if (region == null) {
                throw new UserError("the queue's URL does not show its Region; add --region");
            }
            reporter.setVariable("AWS_REGION", region);
        }
        if (!reporter.json().has("healthCheck")) {
            ObjectNode check = reporter.json().putObject("healthCheck");
            Hook.HEALTH_CHECK.forEach(check.putArray("command")::add);
            check.put("interval", 5).put("timeout", 5).put("retries", 10).put("startPeriod", 300);
        }
        String state = new Hook(reporter).state();
        if (task.mountOf(reporter, state).isEmpty()) {
            task.declareVolume(STATE_VOLUME);
            reporter.mount(new Mount(STATE_VOLUME, state, false));
        }
        return reporter;
    }

    void nameOrdersTable(Container reporter) {
        if (queueUrl != null || reporter.variable(Hook.ORDERS_TABLE).isEmpty()) {
            reporter.setVariable(Hook.ORDERS_TABLE, queue(reporter).ordersTable());
        }
    }

    private Container add(TaskDocument task, Container app) {
        if (image == null || queueUrl == null) {
            List<String> missing = new ArrayList<>();
            if (queueUrl == null) {
                missing.add("--queue-url (the stack's ReceiptQueueUrl output)");
            }
            if (image == null) {
                missing.add("--hook-image (where you pushed the image that infra/hook builds)");
            }
            throw new UserError("the reporter needs " + String.join(" and ", missing));
        }
        Container reporter = task.addSidecar("leasewatch", image, app);
        reporter.json().put("readonlyRootFilesystem", true);
        return reporter;
    }

    static String taskPolicy(Container reporter) {
        ReceiptQueue queue = queue(reporter);
        return queue.taskPolicy(
                queue.region().or(() -> reporter.variable("AWS_REGION")).orElseThrow(),
                reporter.variable(Hook.ORDERS_TABLE).orElseThrow());
    }

    private static ReceiptQueue queue(Container reporter) {
        String url = reporter.variable(Hook.QUEUE_URL).orElse("");
        return ReceiptQueue.parse(url)
                .orElseThrow(() -> new UserError(Words.quote(url)
                        + " is not a queue's URL; give --queue-url the stack's ReceiptQueueUrl output"));
    }
}
