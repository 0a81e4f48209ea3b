after:
  src/Comments.jsx: |
    export function Comments({ comments }) {
      return (
        <ul>
          {comments.map(({ id, author, text }) => (
            <li key={id} title={author}>
              <a href={`/people/${encodeURIComponent(author)}`}>{author}</a>: {text}
            </li>
          ))}
        </ul>
      );
    }
  test/people.js: |
    export const visitor = { name: 'visitor', password: 'password123' };
bugs: []
