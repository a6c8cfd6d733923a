package io.leasewatch.core;

/** Something that the user can put right. The message is one line that names the cause and the fix. */
public class UserError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UserError(String message) {
        super(message);
    }
}
