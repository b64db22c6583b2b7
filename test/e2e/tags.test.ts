// The real aws provider against moto. After each cure the plan is empty at once, and a real edit still lands.
import { afterAll, beforeAll, describe, test } from "vitest";
import { startMoto } from "./support/moto.js";
import { newStack } from "./support/stack.js";
import { succeed } from "./support/tools.js";

let moto: Awaited<ReturnType<typeof startMoto>>;
beforeAll(async () => {
  moto = await startMoto();
});
afterAll(() => moto?.stop());

const provider = (body = "") => `provider "aws" {\n skip_metadata_api_check = true${body && `\n${body}`}\n}\n`;
const DEFAULTS = 'default_tags {\n tags = { Env = "prod" }\n}';
const vpc = (name: string, more = "", rest = "") =>
  `resource "aws_vpc" "${name}" {\n cidr_block = "10.0.0.0/16"\n tags = { Name = "first"${more} }${rest && `\n${rest}`}\n}\n`;
const output = (id: string) => `output "id" {\n value = ${id}\n}\n`;
const GROUP = `resource "aws_launch_template" "web" {
    image_id = "ami-12c6146b"
    instance_type = "t3.micro"
  }
  resource "aws_autoscaling_group" "web" {
    name = "NAMESPACE"
    availability_zones = ["us-east-1a"]
    min_size = 0
    max_size = 0
    launch_template { id = aws_launch_template.web.id }
    tag {
      key = "Name"
      value = "first"
      propagate_at_launch = true
    }
  }
  ${output("aws_autoscaling_group.web.name")}`;

const tagInEc2 = (key: string) => (id: string) =>
  moto.call("ec2", { Action: "CreateTags", "ResourceId.1": id, "Tag.1.Key": key, "Tag.1.Value": "x" });
const tagGroup = (id: string) =>
  moto.call("autoscaling", {
    Action: "CreateOrUpdateTags",
    ...Object.fromEntries(
      Object.entries({
        ResourceId: id,
        ResourceType: "auto-scaling-group",
        Key: "AmazonECSManaged",
        Value: "",
        PropagateAtLaunch: "true",
      }).map(([name, value]) => [`Tags.member.1.${name}`, value]),
    ),
  });
const ec2Tags = (id: string) =>
  moto.call("ec2", { Action: "DescribeTags", "Filter.1.Name": "resource-id", "Filter.1.Value.1": id });
const groupTags = (id: string) =>
  moto.call("autoscaling", { Action: "DescribeAutoScalingGroups", "AutoScalingGroupNames.member.1": id });

/** `key` churns on the object whose id is the output, and `cure` is what fix must write. */
const SCENARIOS = {
  "ignore_changes for a tool's tag, beside default tags": {
    main: provider(DEFAULTS) + vpc("web") + output("aws_vpc.web.id"),
    key: "maid_status",
    cure: 'ignore_changes = [tags["maid_status"]]',
  },
  "key_prefixes for a family, in the alias that a module is given": {
    files: { "network/main.tf": vpc("web") + output("aws_vpc.web.id") },
    main: `${provider()}${provider('alias = "west"')}${vpc("own", ', "kubernetes.io/cluster/own" = "owned"')}
      module "network" {\n source = "./network"\n providers = { aws = aws.west }\n}\n${output("module.network.id")}`,
    key: "kubernetes.io/cluster/main",
    cure: 'key_prefixes = ["kubernetes.io/cluster/"]',
  },
  "no prefix where a declared tag has it": {
    main: provider() + vpc("web", ', "kubernetes.io/cluster/own" = "owned"') + output("aws_vpc.web.id"),
    key: "kubernetes.io/cluster/main",
    cure: 'ignore_changes = [tags["kubernetes.io/cluster/main"]]',
  },
  "keys for a set of blocks": {
    main: provider() + GROUP,
    key: "AmazonECSManaged",
    write: tagGroup,
    read: groupTags,
    cure: 'keys = ["AmazonECSManaged"]',
  },
  "keys for aws_autoscaling_group_tag": {
    main: `${provider()}${GROUP}resource "aws_autoscaling_group_tag" "rival" {
      autoscaling_group_name = aws_autoscaling_group.web.name
      tag {\n key = "rival"\n value = "x"\n propagate_at_launch = false\n}\n}\n`,
    key: "rival",
    write: null,
    read: groupTags,
    cure: 'keys = ["rival"]',
  },
  "ignore_changes for aws_ec2_tag": {
    main: `${provider()}${vpc("web")}${output("aws_vpc.web.id")}
      resource "aws_ec2_tag" "rival" {\n resource_id = aws_vpc.web.id\n key = "rival"\n value = "x"\n}\n`,
    key: "rival",
    write: null,
    cure: 'ignore_changes = [tags["rival"]]',
  },
};

describe.concurrent("tfchurn fix --tags --write", () => {
  test.for(Object.keys(SCENARIOS))("%s", async (name, context) => {
    const { files = {}, main, key, cure, write = tagInEc2(key), read = ec2Tags } = SCENARIOS[name];
    const { expect } = context;
    const stack = await newStack(context, "terraform", moto.env);
    for (const [file, text] of Object.entries<string>(files)) stack.write(file, text);
    await stack.deploy(main);
    const id = await succeed(stack.terraform("output", "-raw", "id"));
    await write?.(id);
    await stack.plan();
    expect(await stack.check("--tags")).toMatchObject({ code: 1, findings: [{ key }] });

    expect(await stack.tfchurn(["fix", "plan.out", "--tags", "--write"])).toMatchObject({ code: 0 });
    expect(stack.read()).toContain(cure);
    expect(await stack.terraform("fmt", "-check", "-diff")).toMatchObject({ code: 0, stdout: "" });
    expect(await stack.isSettled()).toBe(true);

    for (const file of ["main.tf", ...Object.keys(files)])
      stack.write(file, stack.read(file).replaceAll('"first"', '"second"'));
    await stack.plan();
    const { code, findings } = await stack.check("--tags", "--strict");
    expect(code).toBe(0);
    expect(findings).toContainEqual(expect.objectContaining({ before: "first", after: "second" }));
    await succeed(stack.apply());
    const live = await read(id);
    expect(["second", key, "first"].map((text) => live.includes(`>${text}<`))).toEqual([true, true, false]);
  });

  test("a declared tag that is ignored is in every plan, as predicted", async (context) => {
    const stack = await newStack(context, "terraform", moto.env);
    await stack.deploy(provider('ignore_tags {\n key_prefixes = ["Na"]\n}') + vpc("web"));
    await stack.plan();
    context
      .expect(await stack.check("--tags"))
      .toMatchObject({ code: 1, findings: [{ rule: "ignored-tag", effect: "recurs" }] });
    await succeed(stack.apply());
    context.expect(await stack.isSettled()).toBe(false);
  });
});
