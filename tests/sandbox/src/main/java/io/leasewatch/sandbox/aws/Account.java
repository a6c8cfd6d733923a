package io.leasewatch.sandbox.aws;

/** The one account and Region that the sandbox has. */
public final class Account {
    public static final String ID = "123456789012";
    public static final String REGION = "us-east-1";

    private Account() {}

    /** The ARN of a regional resource, such as {@code arn("ecs", "cluster/prod")}. */
    public static String arn(String service, String resource) {
        return "arn:aws:" + service + ":" + REGION + ":" + ID + ":" + resource;
    }

    /** The ARN of a role. */
    public static String roleArn(String name) {
        return "arn:aws:iam::" + ID + ":role/" + name;
    }
}
