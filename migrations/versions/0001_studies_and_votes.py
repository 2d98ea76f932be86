"""Studies and votes"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "study",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("sentences_sha256", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("frozen_at", sa.Double(), nullable=True),
        sa.CheckConstraint("kind IN ('paired', 'live', 'imported')", name=op.f("ck_study_kind")),
        sa.CheckConstraint("state IN ('building', 'draft', 'open', 'paused', 'closed')", name=op.f("ck_study_state")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_study")),
        sa.UniqueConstraint("name", name=op.f("uq_study_name")),
    )
    op.create_table(
        "item",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("prompt", sa.Text(), nullable=False),
        sa.Column("keywords", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_item_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_item")),
    )
    with op.batch_alter_table("item", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_item_study_id"), ["study_id"], unique=False)

    op.create_table(
        "rater",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("platform_id", sa.Text(), nullable=True),
        sa.Column("platform_study", sa.Text(), nullable=True),
        sa.Column("submission", sa.Text(), nullable=True),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("excluded_by_rule", sa.Text(), nullable=True),
        sa.Column("excluded_by_hand", sa.Text(), nullable=True),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("pair_id", sa.Integer(), nullable=True),
        sa.Column("flipped", sa.Boolean(), nullable=False),
        sa.Column("shown_at", sa.Double(), nullable=True),
        sa.Column("lease_ends", sa.Double(), nullable=True),
        sa.Column("tally", sa.Text(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=False),
        sa.CheckConstraint("outcome IN ('finished', 'failed_checks')", name=op.f("ck_rater_outcome")),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_rater_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rater")),
        sa.UniqueConstraint("key", name=op.f("uq_rater_key")),
        sa.UniqueConstraint("study_id", "platform_id", name=op.f("uq_rater_study_id_platform_id")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("rater", schema=None) as batch_op:
        batch_op.create_index(
            "ix_rater_leases",
            ["study_id", "lease_ends"],
            unique=False,
            sqlite_where=sa.text("lease_ends IS NOT NULL"),
            postgresql_where=sa.text("lease_ends IS NOT NULL"),
        )

    op.create_table(
        "vote_import",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=True),
        sa.Column("sha256", sa.Text(), nullable=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_vote_import_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_vote_import")),
        sa.UniqueConstraint("study_id", "sha256", name=op.f("uq_vote_import_study_id_sha256")),
    )
    op.create_table(
        "imported_vote",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.BigInteger(), nullable=True),
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("left_system", sa.Text(), nullable=False),
        sa.Column("right_system", sa.Text(), nullable=False),
        sa.Column("winner", sa.Text(), nullable=False),
        sa.Column("left_sentence", sa.Text(), nullable=True),
        sa.Column("right_sentence", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=True),
        sa.Column("exclusion", sa.Text(), nullable=True),
        sa.CheckConstraint("winner IN ('left', 'tie', 'right')", name=op.f("ck_imported_vote_winner")),
        sa.ForeignKeyConstraint(["import_id"], ["vote_import.id"], name=op.f("fk_imported_vote_import_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_imported_vote")),
    )
    with op.batch_alter_table("imported_vote", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_imported_vote_import_id"), ["import_id"], unique=False)

    op.create_table(
        "sentence",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("spans", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_sentence_item_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sentence")),
    )
    with op.batch_alter_table("sentence", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_sentence_item_id"), ["item_id"], unique=False)

    op.create_table(
        "pair",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("a_id", sa.Integer(), nullable=False),
        sa.Column("b_id", sa.Integer(), nullable=False),
        sa.Column("matchup", sa.Text(), nullable=False),
        sa.Column("shuffle", sa.Integer(), nullable=False),
        sa.Column("quota", sa.Integer(), nullable=False),
        sa.Column("taken", sa.Integer(), nullable=False),
        sa.Column("a_first", sa.Integer(), nullable=False),
        sa.Column("b_first", sa.Integer(), nullable=False),
        sa.Column("ticket", sa.Text(), nullable=True),
        sa.CheckConstraint(
            "kind IN ('compare', 'identical', 'gold', 'attention', 'practice')", name=op.f("ck_pair_kind")
        ),
        sa.CheckConstraint("2 * a_first <= quota + 1 AND 2 * b_first <= quota + 1", name=op.f("ck_pair_sides")),
        sa.CheckConstraint(
            "a_first >= 0 AND b_first >= 0 AND a_first + b_first = taken AND taken <= quota", name=op.f("ck_pair_quota")
        ),
        sa.ForeignKeyConstraint(["a_id"], ["sentence.id"], name=op.f("fk_pair_a_id")),
        sa.ForeignKeyConstraint(["b_id"], ["sentence.id"], name=op.f("fk_pair_b_id")),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_pair_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pair")),
    )
    with op.batch_alter_table("pair", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_pair_a_id"), ["a_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_pair_b_id"), ["b_id"], unique=False)
        batch_op.create_index(
            "ix_pair_queue",
            ["study_id", "taken", "shuffle"],
            unique=False,
            sqlite_where=sa.text("taken < quota"),
            postgresql_where=sa.text("taken < quota"),
        )
        batch_op.create_index("ix_pair_study_id_kind", ["study_id", "kind"], unique=False)
        batch_op.create_index(
            "ix_pair_ticket",
            ["ticket"],
            unique=True,
            sqlite_where=sa.text("ticket IS NOT NULL"),
            postgresql_where=sa.text("ticket IS NOT NULL"),
        )

    op.create_table(
        "vote",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("rater_id", sa.Integer(), nullable=False),
        sa.Column("pair_id", sa.Integer(), nullable=False),
        sa.Column("flipped", sa.Boolean(), nullable=False),
        sa.Column("choice", sa.Text(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.CheckConstraint("choice IN ('left', 'tie', 'right')", name=op.f("ck_vote_choice")),
        sa.ForeignKeyConstraint(["pair_id"], ["pair.id"], name=op.f("fk_vote_pair_id")),
        sa.ForeignKeyConstraint(["rater_id"], ["rater.id"], name=op.f("fk_vote_rater_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_vote")),
        sa.UniqueConstraint("rater_id", "pair_id", name=op.f("uq_vote_rater_id_pair_id")),
    )
    with op.batch_alter_table("vote", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_vote_pair_id"), ["pair_id"], unique=False)


def downgrade() -> None:
    with op.batch_alter_table("vote", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_vote_pair_id"))

    op.drop_table("vote")
    with op.batch_alter_table("pair", schema=None) as batch_op:
        batch_op.drop_index(
            "ix_pair_ticket", sqlite_where=sa.text("ticket IS NOT NULL"), postgresql_where=sa.text("ticket IS NOT NULL")
        )
        batch_op.drop_index("ix_pair_study_id_kind")
        batch_op.drop_index(
            "ix_pair_queue", sqlite_where=sa.text("taken < quota"), postgresql_where=sa.text("taken < quota")
        )
        batch_op.drop_index(batch_op.f("ix_pair_b_id"))
        batch_op.drop_index(batch_op.f("ix_pair_a_id"))

    op.drop_table("pair")
    with op.batch_alter_table("sentence", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_sentence_item_id"))

    op.drop_table("sentence")
    with op.batch_alter_table("imported_vote", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_imported_vote_import_id"))

    op.drop_table("imported_vote")
    op.drop_table("vote_import")
    with op.batch_alter_table("rater", schema=None) as batch_op:
        batch_op.drop_index(
            "ix_rater_leases",
            sqlite_where=sa.text("lease_ends IS NOT NULL"),
            postgresql_where=sa.text("lease_ends IS NOT NULL"),
        )

    op.drop_table("rater")
    with op.batch_alter_table("item", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_item_study_id"))

    op.drop_table("item")
    op.drop_table("study")
