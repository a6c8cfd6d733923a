package io.leasewatch.core.receipt;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who SQS says sent a message. A task role's session is named after the task, and no task can choose either part. */
public record Sender(String roleId, String taskId) {
    private static final Pattern ROLE_SESSION = Pattern.compile("(\\w{1,128}):([\\w+=,.@-]{1,64})");

    /** Empty for a sender that is no role, such as an IAM user. */
    public static Optional<Sender> parse(String senderId) {
        Matcher parts = ROLE_SESSION.matcher(senderId);
        return parts.matches() ? Optional.of(new Sender(parts.group(1), parts.group(2))) : Optional.empty();
    }
}
