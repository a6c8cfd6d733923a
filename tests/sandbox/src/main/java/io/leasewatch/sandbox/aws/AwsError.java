package io.leasewatch.sandbox.aws;

import io.leasewatch.sandbox.Json;
import io.leasewatch.sandbox.iam.Access;
import java.util.Map;

/** An error reply. A handler throws it, and the gateway words it in the call's protocol. */
public final class AwsError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;
    private final String detail;

    /** The caller's fault: HTTP 400. */
    public AwsError(String code, String message) {
        this(400, code, message);
    }

    public AwsError(int status, String code, String message) {
        super(code + ": " + message);
        this.status = status;
        this.code = code;
        this.detail = message;
    }

    public String code() {
        return code;
    }

    /** What the service says to a caller who is too fast. */
    public static AwsError throttled(String service) {
        return new AwsError(
                service.equals("lambda") ? 429 : 400,
                switch (service) {
                    case "iam", "sts", "sns", "cloudformation" -> "Throttling";
                    case "sqs" -> "RequestThrottled";
                    case "lambda" -> "TooManyRequestsException";
                    default -> "ThrottlingException";
                },
                "Rate exceeded");
    }

    static AwsError denied(Request request, Access access) {
        boolean plain = request.isQuery() || request.service().equals("sqs");
        return new AwsError(
                plain || request.service().equals("lambda") ? 403 : 400,
                plain ? "AccessDenied" : "AccessDeniedException",
                "User: %s is not authorized to perform: %s on resource: %s because no identity-based policy allows the %s action"
                        .formatted(request.caller().arn(), access.action(), access.resource(), access.action()));
    }

    Reply toReply(Request request) {
        if (request.isQuery()) {
            return new Reply(
                    status,
                    Map.of("content-type", "text/xml"),
                    "<ErrorResponse><Error><Type>%s</Type><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>"
                            .formatted(status < 500 ? "Sender" : "Receiver", code, Reply.escapeXml(detail)));
        }
        return new Reply(
                status,
                Map.of("content-type", "application/x-amz-json-1.1", "x-amzn-errortype", code),
                Json.object("__type", code, "message", detail).toString());
    }
}
