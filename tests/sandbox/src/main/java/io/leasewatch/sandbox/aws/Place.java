package io.leasewatch.sandbox.aws;

/** One Region of one account. */
public record Place(String account, String region) {
    /** Where a sandbox begins. */
    public static final Place FIRST = new Place(Account.ID, Account.REGION);

    /** The ARN of a regional resource, such as {@code arn("ecs", "cluster/prod")}. */
    public String arn(String service, String resource) {
        return "arn:aws:" + service + ":" + region + ":" + account + ":" + resource;
    }

    public String roleArn(String name) {
        return "arn:aws:iam::" + account + ":role/" + name;
    }
}
